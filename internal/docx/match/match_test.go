package match

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestQuery(t *testing.T) {
	for _, c := range []struct {
		query Query
		text  string
		want  []string
	}{
		{Query{Text: `"Fees" - net`}, "the “Fees”\u00a0\t— net.", []string{"“Fees”\u00a0\t— net"}},
		{Query{Text: "sub-contract..."}, "sub\u2011con\u00adtract…", []string{"sub\u2011con\u00adtract…"}},
		{Query{Text: "a "}, "a   a", []string{"a   "}},
		{Query{Text: "."}, "…", []string{"…"}},
		{Query{Text: "act"}, "Act action", []string{"act"}},
		{Query{Text: "act", IgnoreCase: true, WholeWord: true}, "İ action Act", []string{"Act"}},
	} {
		var got []string
		for _, r := range c.query.In(c.text) {
			got = append(got, c.text[r.From:r.To])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v finds %q, not %q", c.query, got, c.want)
		}
	}
}

func TestIndexMissesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	alphabet, texts := []rune("abcdefgh  ’—"), make([]string, 300)
	for i := range texts {
		for range 5 + r.IntN(100) {
			texts[i] += string(alphabet[r.IntN(len(alphabet))])
		}
	}
	index, offered := NewIndex(texts), 0
	for i, text := range texts {
		characters := []rune(text)
		from := r.IntN(len(characters))
		query := Query{Text: string(characters[from:min(len(characters), from+30)])}
		candidates := index.Candidates(query)
		if !slices.Contains(candidates, int32(i)) {
			t.Errorf("%q is not found in %q", query.Text, text)
		}
		if len(Fold(query.Text)) > 20 {
			offered = max(offered, len(candidates))
		}
	}
	if offered > len(texts)/10 {
		t.Errorf("a long query had %d candidates", offered)
	}
}

func TestExcerptCutsAtWordsAndCharacters(t *testing.T) {
	if got := Excerpt("one two three four five", Range{8, 13}, 6); got != "…two three four…" {
		t.Errorf("the excerpt is %q", got)
	}
	if got := Start(strings.Repeat("名", 9), 7); got != "名名…" {
		t.Errorf("the start is %q", got)
	}
}
