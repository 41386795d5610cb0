package model

import (
	"iter"
	"slices"
	"sync/atomic"
)

// paged is an array that copies share page by page, so that making a copy and
// changing a little of it costs the same however long it is. The zero value
// holds zeros.
type paged[T any] struct {
	owner    *owner // of the list of chapters
	chapters []*chapter[T]
}

const pageSize = 64

type chapter[T any] struct {
	owner *owner
	pages [pageSize]*page[T]
}

type page[T any] struct {
	owner *owner
	rows  [pageSize]T
}

// owner stands for a writer, which may change its own pages in place until they are shared.
type owner struct{ shared atomic.Bool }

// page is the page of a number, or nil if nothing was ever put on it.
func (a *paged[T]) page(number uint) *page[T] {
	if i := number / pageSize; i < uint(len(a.chapters)) && a.chapters[i] != nil {
		return a.chapters[i].pages[number%pageSize]
	}
	return nil
}

func (a *paged[T]) get(n Node) (row T) {
	if p := a.page(uint(n) / pageSize); p != nil {
		return p.rows[uint(n)%pageSize]
	}
	return row
}

// edit returns a row for writing, on a page that is the writer's own.
func (a *paged[T]) edit(writer *owner, n Node) *T {
	if a.owner != writer {
		a.owner, a.chapters = writer, slices.Clone(a.chapters)
	}
	for int(n)/pageSize/pageSize >= len(a.chapters) {
		a.chapters = append(a.chapters, nil)
	}
	c := &a.chapters[n/pageSize/pageSize]
	if *c == nil {
		*c = &chapter[T]{owner: writer}
	} else if (*c).owner != writer {
		*c = &chapter[T]{writer, (*c).pages}
	}
	p := &(*c).pages[n/pageSize%pageSize]
	if *p == nil {
		*p = &page[T]{owner: writer}
	} else if (*p).owner != writer {
		*p = &page[T]{writer, (*p).rows}
	}
	return &(*p).rows[n%pageSize]
}

// unshared yields the rows of the pages that two arrays do not share.
func (a *paged[T]) unshared(b *paged[T]) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := range max(len(a.chapters), len(b.chapters)) {
			if c < min(len(a.chapters), len(b.chapters)) && a.chapters[c] == b.chapters[c] {
				continue
			}
			for p := uint(c) * pageSize; p < uint(c+1)*pageSize; p++ {
				if a.page(p) == b.page(p) {
					continue
				}
				for row := range uint(pageSize) {
					if !yield(Node(p*pageSize + row)) {
						return
					}
				}
			}
		}
	}
}
