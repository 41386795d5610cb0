package solve

import (
	"iter"
	"math/bits"
	"slices"
)

// set is a set of small numbers, mostly add-ons, one bit for each.
type set []uint64

func newSet(size int) set { return make(set, (size+63)/64) }

func newSets(count, size int) []set {
	words := (size + 63) / 64
	sets, all := make([]set, count), make(set, count*words)
	for i := range sets {
		sets[i] = all[i*words : (i+1)*words]
	}
	return sets
}

func (s set) has(i int) bool { return s[i/64]&(1<<(i%64)) != 0 }
func (s set) add(i int)      { s[i/64] |= 1 << (i % 64) }
func (s set) remove(i int)   { s[i/64] &^= 1 << (i % 64) }

func (s set) addAll(t set) {
	for i, word := range t {
		s[i] |= word
	}
}

func (s set) removeAll(t set) {
	for i, word := range t {
		s[i] &^= word
	}
}

func (s set) union(t set) set {
	u := slices.Clone(s)
	u.addAll(t)
	return u
}

func (s set) meets(t set) bool {
	for i, word := range t {
		if s[i]&word != 0 {
			return true
		}
	}
	return false
}

// outside counts the members that are not in t.
func (s set) outside(t set) int {
	n := 0
	for i, word := range s {
		n += bits.OnesCount64(word &^ t[i])
	}
	return n
}

func (s set) size() int {
	n := 0
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// all yields the members in order.
func (s set) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// precedes reports whether s has the first member on which the two differ.
func (s set) precedes(t set) bool {
	for i, word := range s {
		if differ := word ^ t[i]; differ != 0 {
			return word&differ&-differ != 0
		}
	}
	return false
}
