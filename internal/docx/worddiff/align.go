package worddiff

import "slices"

// Many alignments keep equally many words. These scores choose the one with the
// fewest edits, and then the one that puts new words where old ones were.
const (
	keptWord  = 1000
	keptSign  = 600
	newEdit   = -300
	replacing = 1

	// largestTable bounds the work, which is the product of the two lengths.
	largestTable = 1 << 18
)

// align is Sequence for words, choosing the most readable of the good answers.
func align(a, b []string) []Edit {
	whole := trimmed(a, b, Edit{0, len(a), 0, len(b)})
	n, m := whole.To-whole.From, whole.NewTo-whole.NewFrom
	if n == 0 || m == 0 || n > largestTable/m {
		return Sequence(a, b)
	}
	ids := map[string]int32{}
	x, y := intern(ids, a[whole.From:whole.To]), intern(ids, b[whole.NewFrom:whole.NewTo])

	// kept and edited hold the best score of x[:i] against y[:j] that ends with a
	// kept word, and that ends inside an edit.
	const impossible = -1 << 30
	width := m + 1
	kept, edited := slices.Repeat([]int32{impossible}, (n+1)*width), slices.Repeat([]int32{newEdit}, (n+1)*width)
	kept[0] = 0
	open := func(at int) int32 { return max(edited[at], kept[at]+newEdit) }
	for i := 1; i <= n; i++ {
		worth := int32(keptSign)
		if IsWord(a[whole.From+i-1]) {
			worth = keptWord
		}
		for j, at := 1, i*width+1; j <= m; j, at = j+1, at+1 {
			if x[i-1] == y[j-1] {
				kept[at] = max(kept[at-width-1], edited[at-width-1]) + worth
			}
			edited[at] = max(open(at-1), open(at-width), open(at-width-1)+replacing)
		}
	}

	var edits []Edit
	end := [2]int{n, m}
	emit := func(i, j int) {
		edits = appendEdit(edits, Edit{whole.From + i, whole.From + end[0], whole.NewFrom + j, whole.NewFrom + end[1]})
	}
	for i, j, penalty := n, m, int32(0); i > 0 && j > 0; {
		at := i*width + j
		if kept[at]+penalty >= edited[at] {
			emit(i, j)
			i, j, penalty, end = i-1, j-1, 0, [2]int{i - 1, j - 1}
			continue
		}
		switch penalty = newEdit; edited[at] {
		case open(at - 1):
			j--
		case open(at - width):
			i--
		default:
			i, j = i-1, j-1
		}
	}
	emit(0, 0)
	slices.Reverse(edits)
	return edits
}
