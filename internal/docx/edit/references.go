package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"docket/internal/docx/citation"
	"docket/internal/docx/match"
	"docket/internal/docx/model"
	"docket/internal/docx/numbering"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/redline"
)

type crossReferenceArgs struct {
	Passage
	Target string `json:"target" jsonschema:"The id of the numbered paragraph to refer to."`
	Note
}

func (s *Session) insertCrossReference(args crossReferenceArgs) (string, error) {
	doc := s.doc
	h, err := s.one(args.Passage)
	if err != nil {
		return "", err
	}
	target, err := s.paragraph(args.Target)
	if err != nil {
		return "", err
	}
	if s.clause(target) == "" {
		return "", fmt.Errorf("%s has no number to refer to", doc.ID(target))
	}
	switch typed := citation.Find(doc.Text(h.node)[h.From:h.To]); len(typed) {
	case 0:
	case 1:
		h.From, h.To = h.From+typed[0].From, h.From+typed[0].To
	default:
		return "", errors.New("the words cite several numbers; quote only the one to replace")
	}
	content, remark := redline.Text(s.clause(target)), "\nIt is plain text and not a field, since the target's number is typed."
	if number := s.number(target); number != "" {
		content, remark = field(" REF "+s.bookmark(target)+` \w \h `, number), ""
	}
	p := doc.Paragraph(h.node).Copy()
	s.writer.Replace(p, redline.Replacement{From: h.From, To: h.To, Content: content})
	s.writer.Commit(h.node, p)
	return "Inserted the cross-reference in " + s.showChanges(h.node) + remark, nil
}

func field(code, result string) func(string) []model.Piece {
	return func(properties string) []model.Piece {
		return append(append(redline.FieldStart(code, properties), redline.Text(result)(properties)...), redline.FieldEnd(properties))
	}
}

// bookmark names a bookmark on a paragraph, and adds a hidden one, as Word does, if there is none.
func (s *Session) bookmark(n model.Node) string {
	p := s.doc.Paragraph(n).Copy()
	for _, piece := range p.Pieces {
		if name := ooxml.Attr(piece.XML, "w:name"); piece.Name == "w:bookmarkStart" && strings.HasPrefix(name, "_Ref") && piece.Deletion() == nil {
			return name
		}
	}
	id := s.doc.NewID()
	name := fmt.Sprintf("_Ref9%09s", id)
	start := model.Piece{Name: "w:bookmarkStart", XML: ooxml.Tag("w:bookmarkStart", "w:id", id, "w:name", name)}
	end := model.Piece{Name: "w:bookmarkEnd", XML: ooxml.Tag("w:bookmarkEnd", "w:id", id)}
	if s.writer.IsInserted(p) && len(p.Pieces) > 0 { // so that it goes if the paragraph is rejected
		start.In, end.In = p.Pieces[0].In, p.Pieces[0].In
		p.Pieces = slices.Insert(p.Pieces, 0, start, end)
	} else {
		p.Pieces = append(slices.Insert(p.Pieces, 0, start), end)
	}
	s.doc.SetParagraph(n, p)
	return name
}

// bookmarksIn lists the names of the bookmarks that start in a leaf, in lower case.
func bookmarksIn(xml string) []string {
	if !strings.Contains(xml, "<w:bookmarkStart") {
		return nil
	}
	var names []string
	for s := (ooxml.Scanner{Source: xml}); s.Next(); {
		if s.Name == "w:bookmarkStart" && s.Token != ooxml.End {
			names = append(names, strings.ToLower(ooxml.Attr(s.Raw(), "w:name")))
		}
	}
	return names
}

// bookmarked is the paragraph that a bookmark in a leaf is on: the leaf, or the one after it.
func bookmarked(doc *model.Document, leaf model.Node) model.Node {
	if leaf == 0 || doc.Name(leaf) == "w:p" {
		return leaf
	}
	return doc.ParagraphAfter(leaf)
}

// bookmarks returns what finds the paragraph in which a bookmark starts, or 0. It
// holds while no bookmark is added or moved.
func (s *Session) bookmarks() func(name string) model.Node {
	changed := sync.OnceValue(func() map[string]model.Node {
		leaves := map[string]model.Node{}
		for _, n := range slices.DeleteFunc(s.doc.Changed(model.Checkpoint{}), func(n model.Node) bool { return !s.doc.Attached(n) }) {
			for _, name := range bookmarksIn(s.doc.Source(n)) {
				leaves[name] = n
			}
		}
		return leaves
	})
	return func(name string) model.Node {
		name = strings.ToLower(name)
		leaf := s.cited().bookmarks[name]
		if !s.doc.Attached(leaf) || !slices.Contains(bookmarksIn(s.doc.Source(leaf)), name) {
			leaf = changed()[name]
		}
		return bookmarked(s.doc, leaf)
	}
}

// reference is a REF field.
type reference struct {
	model.Field
	// bookmark is the one that it names, and follows the one that it should name after a move.
	bookmark, follows string
	target            model.Node
}

// referencesIn lists the REF fields of a paragraph.
func referencesIn(doc *model.Document, n model.Node, bookmarks func(string) model.Node) []reference {
	if !strings.Contains(doc.Source(n), "<w:fld") || doc.Deleted(n) {
		return nil
	}
	var found []reference
	for _, f := range doc.Paragraph(n).Fields() {
		if words := strings.Fields(f.Code); f.Kind() == "REF" && len(words) > 1 {
			r := reference{Field: f, bookmark: strings.Trim(words[1], `"`)}
			for name := r.bookmark; bookmarks(name) != 0; name = redline.MovedBookmark(name) {
				if r.follows, r.target = name, bookmarks(name); !doc.Deleted(r.target) {
					break
				}
			}
			found = append(found, r)
		}
	}
	return found
}

// numberForms are the ways in which a REF field may show a number, that of its switch first.
func (r reference) numberForms() []func(target, from numbering.Number) string {
	full := func(target, _ numbering.Number) string { return target.Full() }
	short := func(target, _ numbering.Number) string { return target.Short() }
	switch code := strings.ToLower(r.Code); {
	case strings.Contains(code, `\r`):
		return []func(_, _ numbering.Number) string{numbering.Number.Relative, full, short}
	case strings.Contains(code, `\w`):
		return []func(_, _ numbering.Number) string{full, short}
	case strings.Contains(code, `\n`):
		return []func(_, _ numbering.Number) string{short, full}
	}
	return nil
}

// followReferences brings REF fields up to date with what has changed since a
// checkpoint, and says what it did and which references that made stale.
func (s *Session) followReferences(since model.Checkpoint) string {
	shifted := s.shifted(since)
	if len(shifted) == 0 {
		return ""
	}
	var updated []model.Node
	bookmarks, citing := s.bookmarks(), s.citing(shifted)
	for _, n := range citing {
		references := referencesIn(s.doc, n, bookmarks)
		for i := len(references) - 1; i >= 0; i-- {
			if i < len(references) && s.follow(n, references[i]) {
				// Each change moves the pieces, so the fields are listed again after it.
				updated, references = append(updated, n), referencesIn(s.doc, n, bookmarks)
			}
		}
	}
	result := ""
	if len(updated) > 0 {
		result = fmt.Sprintf("\nUpdated %s, in %s.", count(len(updated), "cross-reference"), s.names(slices.Compact(updated)))
	}
	if s.breaksTypedSequence(since) {
		result += "\nThe clause numbers here are typed, so the others have not changed. Call renumber when you are done, if they should."
	}
	const shown = 10
	if stale := s.staleIn(citing, shifted); len(stale) > shown {
		result += fmt.Sprintf("\nStale references (get_diff lists all %d):\n%s", len(stale), strings.Join(s.describeStale(stale[:shown]), "\n"))
	} else if len(stale) > 0 {
		result += "\nStale references:\n" + strings.Join(s.describeStale(stale), "\n")
	}
	return result
}

func (s *Session) follow(n model.Node, r reference) bool {
	doc := s.doc
	if r.target == 0 || doc.Deleted(r.target) {
		return false
	}
	p := doc.Paragraph(n).Copy()
	result := summarize(&model.Paragraph{Pieces: p.Pieces[r.ResultFrom:r.ResultTo]}, s.writer.Owns)
	wanted := s.referenceText(n, r, result)
	switch {
	case result.after == "":
		return false
	case r.follows != r.bookmark:
		code := strings.Replace(r.Code, r.bookmark, r.follows, 1)
		s.writer.Replace(p, redline.Replacement{From: p.Offset(r.ResultFrom), To: p.Offset(r.ResultTo), Content: field(code, wanted)})
	case wanted != result.after:
		s.writer.ReplaceResult(p, r.Field, wanted)
	default:
		return false
	}
	s.writer.Commit(n, p)
	return true
}

// referenceText is what a field should show. One whose target has the number
// that it had in the file is left as the file had it, even if that was wrong.
func (s *Session) referenceText(n model.Node, r reference, result summary) string {
	forms, now, here := r.numberForms(), s.doc.Number(r.target), s.doc.Number(n)
	if len(forms) == 0 || now.Marker == "" {
		return result.after
	}
	if s.doc.IsNew(r.target) || result.before == "" {
		return forms[0](now, here)
	}
	was, wasHere := s.original.Number(r.target), here
	if !s.doc.IsNew(n) {
		wasHere = s.original.Number(n)
	}
	for _, form := range forms {
		if old := form(was, wasHere); old != "" && strings.Trim(match.Fold(result.before), " .") == old {
			return strings.Replace(result.before, old, form(now, here), 1)
		}
	}
	if was.Full() == now.Full() {
		return result.before
	}
	return forms[0](now, here)
}
