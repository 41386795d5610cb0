package knowledge

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"

	"docket/schemas"
)

// index ranks passages by BM25 over word stems.
type index struct {
	passages []schemas.Passage
	postings map[string][]posting
	lengths  []int
	average  float64
}

type posting struct{ passage, count int32 }

func newIndex(all []schemas.Passage) *index {
	x := &index{passages: all, postings: map[string][]posting{}, lengths: make([]int, len(all))}
	stems := stemmer{}
	for i, passage := range all {
		words := stems.terms(passage.Place + "\n" + passage.Text)
		x.lengths[i] = len(words)
		x.average += float64(len(words)) / float64(len(all))
		for _, word := range words {
			list := x.postings[word]
			if last := len(list) - 1; last >= 0 && list[last].passage == int32(i) {
				list[last].count++
			} else {
				x.postings[word] = append(list, posting{int32(i), 1})
			}
		}
	}
	return x
}

// search returns every passage that has a word of the query, the best first.
// An empty source means all of them.
func (x *index) search(query, source string) []schemas.Passage {
	const saturation, lengthWeight = 1.2, 0.75 // BM25's usual k1 and b
	stems := stemmer{}
	words := stems.terms(query)
	scores := map[int32]float64{}
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		list := x.postings[word]
		rarity := math.Log(1 + (float64(len(x.passages)-len(list))+0.5)/(float64(len(list))+0.5))
		for _, p := range list {
			if source != "" && x.passages[p.passage].Source != source {
				continue
			}
			count, length := float64(p.count), float64(x.lengths[p.passage])/x.average
			scores[p.passage] += rarity * count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*length))
		}
	}
	var hits []schemas.Passage
	for _, i := range slices.Sorted(maps.Keys(scores)) {
		hit := x.passages[i]
		hit.Score = scores[i]
		hits = append(hits, hit)
	}
	byScore := func(a, b schemas.Passage) int { return cmp.Compare(b.Score, a.Score) }
	slices.SortStableFunc(hits, byScore)
	// A term of art is its words in order: "change of control" must beat a
	// passage on change control. Only the best hits are worth reading again.
	best := hits[:min(len(hits), 200)]
	for i := range best {
		best[i].Score = math.Round(1000*best[i].Score*(1+pairsKept(words, stems.terms(best[i].Text)))) / 1000
	}
	slices.SortStableFunc(best, byScore)
	return hits
}

// pairsKept is the share of the query's adjacent words that are adjacent in text.
func pairsKept(query, text []string) float64 {
	joined, kept := " "+strings.Join(text, " ")+" ", 0
	for i := 1; i < len(query); i++ {
		if strings.Contains(joined, " "+query[i-1]+" "+query[i]+" ") {
			kept++
		}
	}
	return float64(kept) / float64(max(len(query)-1, 1))
}

// stemmer remembers stems, since a contract repeats few words many times.
type stemmer map[string]string

// terms splits text into stems, without case or accents. Scripts that are
// written without spaces give a term for each character.
func (s stemmer) terms(text string) []string {
	var terms []string
	var word []byte
	end := func() {
		if len(word) == 0 {
			return
		}
		stem, ok := s[string(word)]
		if !ok {
			stem = english.Stem(string(word), false)
			s[string(word)] = stem
		}
		terms, word = append(terms, stem), word[:0]
	}
	for _, r := range norm.NFKD.String(text) {
		switch {
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			end()
			terms = append(terms, string(r))
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			word = append(word, string(unicode.ToLower(r))...)
		case !unicode.IsMark(r) && r != '\u00ad':
			end()
		}
	}
	end()
	return terms
}
