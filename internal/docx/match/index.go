package match

// Index finds the few texts among many that could hold a query, so that the
// cost of finding one passage does not grow with the document.
type Index struct {
	count int
	shift uint
	// texts[starts[b]:starts[b+1]] are the texts with a gram that falls in bucket b.
	starts, texts []int32
}

const (
	gram = 8 // bytes that are hashed together
	// Only every stride-th gram of a text is kept, and a query tries each alignment.
	stride = 4
)

// NewIndex indexes texts.
func NewIndex(texts []string) *Index {
	folded, size := make([]string, len(texts)), 0
	for i, text := range texts {
		folded[i] = Fold(text)
		size += len(text)
	}
	x := &Index{count: len(texts), shift: 64 - 4}
	for 1<<(64-x.shift) < size/stride {
		x.shift--
	}
	x.starts = make([]int32, 1<<(64-x.shift)+2)
	each := func(visit func(bucket uint64, text int32)) {
		for i, text := range folded {
			for at := 0; at+gram <= len(text); at += stride {
				visit(x.bucket(text[at:]), int32(i))
			}
		}
	}
	// A counting sort: the second pass moves each bucket's start up to where the next begins.
	each(func(bucket uint64, _ int32) { x.starts[bucket+2]++ })
	for b := 1; b < len(x.starts); b++ {
		x.starts[b] += x.starts[b-1]
	}
	x.texts = make([]int32, x.starts[len(x.starts)-1])
	each(func(bucket uint64, text int32) {
		x.texts[x.starts[bucket+1]] = text
		x.starts[bucket+1]++
	})
	return x
}

func (x *Index) bucket(text string) uint64 {
	var bits uint64
	for i := range gram {
		bits = bits<<8 | uint64(text[i])
	}
	return (bits ^ bits>>29) * 0x9E3779B97F4A7C15 >> x.shift
}

// Candidates lists, by their place in the index, the texts that may match a
// query. One may be listed twice.
func (x *Index) Candidates(q Query) []int32 {
	needle := Fold(q.Text)
	var candidates []int32
	if q.IgnoreCase || len(needle) < gram+stride-1 {
		for i := range x.count {
			candidates = append(candidates, int32(i))
		}
		return candidates
	}
	for alignment := range stride {
		rarest := x.texts
		for at := alignment; at+gram <= len(needle); at += stride {
			b := x.bucket(needle[at:])
			if texts := x.texts[x.starts[b]:x.starts[b+1]]; len(texts) < len(rarest) {
				rarest = texts
			}
		}
		candidates = append(candidates, rarest...)
	}
	return candidates
}
