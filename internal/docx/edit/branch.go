package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"docket/internal/docx/compare"
	"docket/internal/docx/model"
	"docket/internal/docx/revisions"
	"docket/schemas"
)

// Branch makes the session a copy that is to be merged back. What was done
// before cannot be undone in it, and it leaves cross-references to the merge:
// only there are all the new clauses counted.
func (s *Session) Branch() {
	s.branched, s.kept = true, len(s.calls)
}

// BranchChanged reports whether a branch has anything to merge.
func (s *Session) BranchChanged() bool { return len(s.calls) > s.kept }

// Version is a branch of a session, with the name that it has in conflicts.
type Version struct {
	Name    string
	Session *Session
}

// Merge takes in every edit of the branches that is in no conflict, with its
// reason and source. It cannot be undone. A session whose Merge fails is as it was.
func (s *Session) Merge(versions []Version) (*compare.Result, error) {
	docs := make([]compare.Version, len(versions))
	for i, v := range versions {
		docs[i] = compare.Version{Name: v.Name, Doc: v.Session.doc}
	}
	result, err := compare.Merge(s.doc, docs, compare.Options{Round: &s.writer})
	if err != nil {
		return nil, err
	}
	fork := *s
	whole := call{tool: "merge", before: s.doc.Checkpoint(), firstID: s.doc.NextID()}
	s.doc, s.writer = result.Document, s.writer.On(result.Document)
	s.calls = append(s.calls, whole)
	s.credit(&fork, versions)
	whole.firstID = s.doc.NextID()
	s.calls = append(s.calls, whole)
	s.recordComments(&fork, versions)
	s.followReferences(model.Checkpoint{}) // the session itself may be a branch, which has followed none
	s.kept = len(s.calls)
	return result, nil
}

// mark is a revision that was made after a fork, in terms that a branch and the merged document share.
type mark struct {
	id int
	// node is where it is if that was there at the fork. Otherwise context is the text of its new paragraph.
	node                model.Node
	context, name, text string
	call                *call
}

func (s *Session) marksSince(fork *Session) []mark {
	var marks []mark
	for _, n := range s.doc.Changed(fork.doc.Checkpoint()) {
		if !s.doc.Attached(n) {
			continue
		}
		place, texts := mark{}, map[string]string{}
		if s.doc.Name(n) == "w:p" {
			for _, piece := range s.doc.Paragraph(n).Pieces {
				if r := cmp.Or(piece.Deletion(), piece.Insertion()); r != nil {
					texts[r.ID] += piece.Text
				}
			}
		}
		if near := s.firstParagraph(cmp.Or(s.doc.Ancestor(n, "w:p"), s.doc.Parent(n))); near != 0 && fork.doc.ByID(s.doc.ID(near)) == near {
			place.node = near
		} else if near != 0 {
			place.context = s.doc.Text(near)
		}
		for _, r := range revisions.In(s.doc.Source(n)) {
			if id, _ := strconv.Atoi(r.ID); s.Owns(r) && id >= fork.doc.NextID() {
				place.id, place.name, place.text, place.call = id, r.Name, strings.TrimSpace(texts[r.ID]), s.callOf(r.ID)
				marks = append(marks, place)
			}
		}
	}
	return marks
}

// likeness says how surely two marks are the same edit, from 0 for not at all.
func (m mark) likeness(other mark) int {
	switch {
	case m.node != other.node:
		return 0
	case m.context != other.context: // a split, say, whose halves another branch also edited
		return 1
	case m.name != other.name:
		return 2
	case m.text == other.text:
		return 5
	case m.text != "" && other.text != "" && (strings.Contains(m.text, other.text) || strings.Contains(other.text, m.text)):
		return 4
	}
	return 3
}

// credit gives each merged revision the call that made it in a branch. The
// merge works from the documents alone, so they are matched by place and text.
func (s *Session) credit(fork *Session, versions []Version) {
	theirs := map[model.Node][]mark{}
	for _, v := range versions {
		for _, m := range v.Session.marksSince(fork) {
			theirs[m.node] = append(theirs[m.node], m)
		}
	}
	merged, comments, before := s.marksSince(fork), s.commentIDsSince(fork), s.current().before
	slices.SortFunc(merged, func(a, b mark) int { return a.id - b.id })
	var last []*call
	for _, m := range merged {
		var makers []*call // several, where branches made the same edit
		best := 1
		for _, other := range theirs[m.node] {
			likeness := m.likeness(other)
			if likeness > best || likeness == best && makers == nil {
				best, makers = likeness, []*call{other.call}
			} else if likeness == 5 && !slices.ContainsFunc(makers, func(c *call) bool { return c.source == other.call.source }) {
				makers = append(makers, other.call)
			}
		}
		if slices.Equal(makers, last) {
			continue
		}
		c := call{tool: "merge", before: before, firstID: m.id}
		if last = makers; len(makers) > 0 {
			c.tool, c.source, c.Reason = makers[0].tool, makers[0].source, makers[0].Reason
			if c.commentID = comments(makers[0].Comment); c.commentID != "" {
				c.Comment = makers[0].Comment
			}
			for _, other := range makers[1:] {
				c.alsoFrom = append(c.alsoFrom, other.source)
			}
		}
		s.calls = append(s.calls, c)
	}
	for i := len(fork.calls); i < len(s.calls); i++ {
		s.releaseControls(&s.calls[i])
	}
}

// commentIDsSince finds a comment that was added after a fork by its text.
func (s *Session) commentIDsSince(fork *Session) func(text string) string {
	added := slices.DeleteFunc(s.doc.Comments(), func(c model.Remark) bool { return fork.doc.Entry(model.Comment, c.ID) != 0 })
	return func(text string) string {
		text = strings.TrimSpace(text)
		if i := slices.IndexFunc(added, func(c model.Remark) bool { return text != "" && strings.HasSuffix(c.Text, text) }); i >= 0 {
			return added[i].ID
		}
		return ""
	}
}

// recordComments lists the branches' own comments and replies that were merged.
func (s *Session) recordComments(fork *Session, versions []Version) {
	comments := s.commentIDsSince(fork)
	for _, v := range versions {
		for _, c := range v.Session.calls[len(fork.calls):] {
			for _, e := range c.untracked {
				if e.CommentID = comments(e.Comment); e.CommentID != "" && (e.Kind == schemas.EditComment || e.Kind == schemas.EditReply) {
					s.current().untracked = append(s.current().untracked, e)
				}
			}
		}
	}
}
