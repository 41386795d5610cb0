package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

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
	if s.number(target) == "" {
		return "", fmt.Errorf("%s has no automatic number for a field to follow; if its number is typed, type the reference too", doc.ID(target))
	}
	switch typed := citation.Find(doc.Text(h.node)[h.From:h.To]); len(typed) {
	case 0:
	case 1:
		h.From, h.To = h.From+typed[0].From, h.From+typed[0].To
	default:
		return "", errors.New("the words cite several numbers; quote only the one to replace")
	}
	code := " REF " + s.bookmark(target) + ` \w \h `
	p := doc.Paragraph(h.node).Copy()
	s.writer.Replace(p, redline.Replacement{From: h.From, To: h.To, Content: field(code, s.number(target))})
	s.writer.Commit(h.node, p)
	return "Inserted the cross-reference in " + s.showChanges(h.node), nil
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

// bookmarks finds the paragraph in which each bookmark starts, by its name in lower case.
func (s *Session) bookmarks() map[string]model.Node {
	found := map[string]model.Node{}
	for _, n := range s.withChanged(s.withBookmarks()) {
		if !strings.Contains(s.doc.Source(n), "<w:bookmarkStart") {
			continue
		}
		for scanner := (ooxml.Scanner{Source: s.doc.Source(n)}); scanner.Next(); {
			if scanner.Name != "w:bookmarkStart" {
				continue
			}
			paragraph := n
			if s.doc.Name(n) != "w:p" {
				paragraph = s.doc.BlockAfter(n)
			}
			if paragraph != 0 {
				found[strings.ToLower(ooxml.Attr(scanner.Raw(), "w:name"))] = s.firstParagraph(paragraph)
			}
		}
	}
	return found
}

// reference is a REF field.
type reference struct {
	model.Field
	// bookmark is the one that it names, and follows the one that it should name after a move.
	bookmark, follows string
	target            model.Node
}

func (s *Session) references(n model.Node, bookmarks map[string]model.Node) []reference {
	if s.doc.Name(n) != "w:p" || !strings.Contains(s.doc.Source(n), "<w:fld") || s.doc.Deleted(n) {
		return nil
	}
	var found []reference
	for _, f := range s.doc.Paragraph(n).Fields() {
		if words := strings.Fields(f.Code); f.Kind() == "REF" && len(words) > 1 {
			r := reference{Field: f, bookmark: strings.Trim(words[1], `"`)}
			for name := r.bookmark; bookmarks[strings.ToLower(name)] != 0; name = redline.MovedBookmark(name) {
				if r.follows, r.target = name, bookmarks[strings.ToLower(name)]; !s.doc.Deleted(r.target) {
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

// followReferences brings REF fields up to date with the numbers, and says what it did and what is stale.
func (s *Session) followReferences() string {
	var updated []model.Node
	bookmarks := s.bookmarks()
	for _, n := range s.withChanged(s.withFields()) {
		// Each change moves the pieces, so the fields are listed again after it.
		for i := len(s.references(n, bookmarks)) - 1; i >= 0; i-- {
			if references := s.references(n, bookmarks); i < len(references) && s.follow(n, references[i]) {
				updated = append(updated, n)
			}
		}
	}
	result := ""
	if len(updated) > 0 {
		result = fmt.Sprintf("\nUpdated %s, in %s.", count(len(updated), "cross-reference"), s.names(slices.Compact(updated)))
	}
	const shown = 10
	if stale := s.StaleReferences(); len(stale) > shown {
		result += fmt.Sprintf("\nStale references (get_diff lists all %d):\n%s", len(stale), strings.Join(stale[:shown], "\n"))
	} else if len(stale) > 0 {
		result += "\nStale references:\n" + strings.Join(stale, "\n")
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

// StaleReferences describes the references that the session's edits have made
// wrong and cannot mend: typed numbers, and fields whose target is deleted.
func (s *Session) StaleReferences() []string {
	var stale []string
	bookmarks := s.bookmarks()
	for _, n := range s.withChanged(slices.Concat(s.withFields(), s.withCitations())) {
		if s.doc.Name(n) != "w:p" || s.doc.Deleted(n) || s.doc.StoryOf(n).Kind == model.Comment {
			continue
		}
		p := s.doc.Paragraph(n)
		for _, r := range s.references(n, bookmarks) {
			lost := r.target == 0 && s.writer.Owns(p.Pieces[r.From].Insertion())
			if lost || r.target != 0 && s.doc.Deleted(r.target) && (s.doc.IsNew(r.target) || !s.original.Deleted(r.target)) {
				stale = append(stale, s.excerpt(hit{n, match.Range{From: p.Offset(r.From), To: p.Offset(r.To)}}, 25)+" => refers to a deleted paragraph")
			}
		}
		for _, c := range citation.Find(s.doc.Text(n)) {
			if fate := s.fateOf(n, c); fate != "" {
				stale = append(stale, s.excerpt(hit{n, match.Range{From: c.From, To: c.To}}, 25)+" => typed "+c.Number+" "+fate)
			}
		}
	}
	return stale
}

// fateOf says what has become of the clause that a typed number meant, or "" if nothing has.
func (s *Session) fateOf(n model.Node, c citation.Citation) string {
	meant := s.numbered()[c.Number]
	if c.External || c.Attachment() || len(meant) == 0 {
		return ""
	}
	// Schedules count from 1 again, and a reference most likely means the nearest.
	target := slices.MinFunc(meant, func(a, b model.Node) int { return int(max(a-n, n-a) - max(b-n, n-b)) })
	now := s.successor(target)
	if now != 0 && citation.Normal(s.number(now)) == c.Number {
		return ""
	}
	p := s.doc.Paragraph(n).Copy()
	i, j := p.Span(c.From, c.To)
	retyped := slices.ContainsFunc(p.Pieces[i:j], func(piece model.Piece) bool { return s.writer.Inserted(piece.Insertion()) })
	switch {
	case retyped || slices.ContainsFunc(p.Fields(), func(f model.Field) bool { return f.From < j && i < f.To && f.Kind() != "HYPERLINK" }):
		return ""
	case now == 0:
		return "meant " + s.doc.ID(target) + ", which is deleted"
	case s.number(now) == "":
		return "meant " + s.doc.ID(now) + ", which has no number now"
	}
	return "meant " + s.doc.ID(now) + ", which is now " + s.number(now)
}

// successor is the paragraph that stands for one of the original's: itself, its
// copy if it was moved, or 0 if it was deleted.
func (s *Session) successor(n model.Node) model.Node {
	for _, c := range s.calls {
		if moved, ok := c.moved[n]; ok {
			n = moved
		}
	}
	for s.doc.Attached(n) && !s.doc.Deleted(n) && s.doc.Paragraph(n).MarkDeleted() && s.doc.Name(s.doc.BlockAfter(n)) == "w:p" {
		n = s.doc.BlockAfter(n) // joined to the next, which has the number
	}
	if !s.doc.Attached(n) || s.doc.Deleted(n) {
		return 0
	}
	return n
}
