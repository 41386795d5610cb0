package worddiff

import (
	"math/rand"
	"slices"
	"strings"
	"testing"
)

func marked(before, after string) string {
	var s strings.Builder
	at := 0
	for _, e := range Diff(before, after) {
		s.WriteString(before[at:e.From])
		if e.From < e.To {
			s.WriteString("[-" + before[e.From:e.To] + "]")
		}
		if e.NewFrom < e.NewTo {
			s.WriteString("[+" + after[e.NewFrom:e.NewTo] + "]")
		}
		at = e.To
	}
	return s.String() + before[at:]
}

func TestDiffReadsWell(t *testing.T) {
	for _, c := range [][3]string{
		{"within thirty (30) days", "within sixty (60) days", "within [-thirty][+sixty] ([-30][+60]) days"},
		{"pay £1,000.50 now", "pay £1,500.50 now", "pay £[-1,000.50][+1,500.50] now"},
		{"use best efforts to", "use reasonable endeavours to", "use [-best efforts][+reasonable endeavours] to"},
		{"The Buyer pays. The end.", "The Buyer pays. The Supplier delivers. The end.", "The Buyer pays. [+The Supplier delivers. ]The end."},
		{"of the Goods", "of all the new Goods", "of [+all ]the [+new ]Goods"},
		{"Seller shall pay Buyer", "Buyer must pay Seller", "[-Seller shall][+Buyer must] pay [-Buyer][+Seller]"},
		{"one  two", "one two", "one[-  ][+ ]two"},
		{"甲方应支付", "乙方应支付", "[-甲][+乙]方应支付"},
		{"They shall promptly remit 500 dollars by wire transfer.", "We will soon send 500 euros in cash.",
			"[-They shall promptly remit][+We will soon send] 500 [-dollars by wire transfer][+euros in cash]."},
		{"Either party may end the contract on notice to the other in writing.", "Only Customer can renew the order by a letter to its vendor in London.",
			"[-Either party may end the contract on notice to the other in writing][+Only Customer can renew the order by a letter to its vendor in London]."},
	} {
		if got := marked(c[0], c[1]); got != c[2] {
			t.Errorf("got  %s\nwant %s", got, c[2])
		}
	}
}

func TestSplit(t *testing.T) {
	got := strings.Join(Split("Buyer’s 9.2(a),  cafe\u0301\t👩‍⚖️."), "|")
	if want := "Buyer’s| |9.2|(|a|)|,|  |cafe\u0301|\t|👩‍⚖️|."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// patched applies edits to a, and counts the elements that they keep.
func patched[T any](a, b []T, edits []Edit) (out []T, kept int) {
	at := 0
	for _, e := range append(edits, Edit{From: len(a), To: len(a)}) {
		out, kept = append(append(out, a[at:e.From]...), b[e.NewFrom:e.NewTo]...), kept+e.From-at
		at = e.To
	}
	return out, kept
}

func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		above := slices.Clone(row)
		for j, y := range b {
			if row[j+1] = max(row[j], above[j+1]); x == y {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestEditsGiveTheSecondText(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	words := []string{" ", "the", ".", "fee", "  ", "9", "\n", "of"}
	text := func() []string {
		tokens, variety := make([]string, random.Intn(25)), 1+random.Intn(len(words))
		for i := range tokens {
			tokens[i] = words[random.Intn(variety)]
		}
		return tokens
	}
	for range 20000 {
		a, b := text(), text()
		if got, kept := patched(a, b, Sequence(a, b)); !slices.Equal(got, b) || kept != longestCommon(a, b) {
			t.Fatalf("Sequence(%q, %q) gives %q and keeps %d", a, b, got, kept)
		}
		if got, _ := patched(a, b, Tokens(a, b)); !slices.Equal(got, b) {
			t.Fatalf("Tokens(%q, %q) gives %q", a, b, got)
		}
	}
}

func TestLongAndVeryDifferent(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	a := random.Perm(30000)
	b := append(slices.Clone(a[5000:]), a[:5000]...)
	if got, kept := patched(a, b, Sequence(a, b)); !slices.Equal(got, b) || kept != 25000 {
		t.Errorf("a long move keeps %d of 25000", kept)
	}
	for i := range a {
		a[i], b[i] = random.Intn(50), random.Intn(50)
	}
	if got, _ := patched(a, b, Sequence(a, b)); !slices.Equal(got, b) {
		t.Error("the edits do not give the second sequence")
	}
}
