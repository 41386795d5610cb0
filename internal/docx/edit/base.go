package edit

import (
	"slices"
	"strings"
	"sync"

	"docket/internal/docx/check"
	"docket/internal/docx/citation"
	"docket/internal/docx/match"
	"docket/internal/docx/model"
)

// base is the file as it was opened, with what has been learnt about it. A
// session and its clones share one. An edit consults it and the paragraphs that
// have changed, and so need not go through the document.
type base struct {
	original   *model.Document
	paragraphs func() []model.Node
	index      func() *match.Index
	typography func() match.Typography
	findings   func() []check.Finding
	// These are the paragraphs that have a field, a typed reference or a bookmark.
	withFields, withCitations, withBookmarks func() []model.Node
	// numbered lists the paragraphs of the body that have each number.
	numbered func() map[string][]model.Node
}

func newBase(doc *model.Document) *base {
	b := &base{original: doc}
	b.paragraphs = sync.OnceValue(func() []model.Node { return slices.Collect(doc.Paragraphs(0)) })
	b.findings = sync.OnceValue(func() []check.Finding { return check.Document(doc) })
	b.index = sync.OnceValue(func() *match.Index {
		texts := make([]string, len(b.paragraphs()))
		for i, n := range b.paragraphs() {
			texts[i] = doc.Text(n)
		}
		return match.NewIndex(texts)
	})
	b.typography = sync.OnceValue(func() (t match.Typography) {
		for _, n := range b.paragraphs() {
			t.Count(doc.Text(n))
		}
		return t
	})
	b.numbered = sync.OnceValue(func() map[string][]model.Node {
		numbered := map[string][]model.Node{}
		for n := range doc.Paragraphs(doc.Body()) {
			if number := doc.Number(n); number.Marker != "" && !number.Bullet {
				key := citation.Normal(number.Full())
				numbered[key] = append(numbered[key], n)
			}
		}
		return numbered
	})
	where := func(has func(model.Node) bool) func() []model.Node {
		return sync.OnceValue(func() (found []model.Node) {
			for _, story := range doc.Stories() {
				for n := range doc.Walk(story.Root) {
					if !doc.IsContainer(n) && has(n) {
						found = append(found, n)
					}
				}
			}
			return found
		})
	}
	b.withFields = where(func(n model.Node) bool { return strings.Contains(doc.Source(n), "<w:fld") })
	b.withBookmarks = where(func(n model.Node) bool { return strings.Contains(doc.Source(n), "<w:bookmarkStart") })
	b.withCitations = where(func(n model.Node) bool { return doc.Name(n) == "w:p" && len(citation.Find(doc.Text(n))) > 0 })
	return b
}

// withChanged is some of the original's leaves and all that have changed since,
// each once, less those that have been removed.
func (s *Session) withChanged(leaves []model.Node) []model.Node {
	all := append(s.doc.Changed(model.Checkpoint{}), leaves...)
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(n model.Node) bool { return !s.doc.Attached(n) })
}
