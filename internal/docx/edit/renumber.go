package edit

import (
	"fmt"
	"slices"
	"strings"

	"docket/internal/docx/citation"
	"docket/internal/docx/match"
	"docket/internal/docx/model"
	"docket/internal/docx/redline"
)

// breaksTypedSequence reports whether a clause with a typed number has come or gone since a checkpoint.
func (s *Session) breaksTypedSequence(since model.Checkpoint) bool {
	doc := s.doc
	return slices.ContainsFunc(doc.Changed(since), func(n model.Node) bool {
		if doc.Name(n) != "w:p" || !doc.Attached(n) || doc.Number(n).Marker != "" {
			return false
		}
		return since.Predates(n) && typedLabel(doc.Text(n)) != "" || !doc.IsNew(n) && doc.Deleted(n) && typedLabel(s.original.Text(n)) != ""
	})
}

func (s *Session) renumber(Note) (string, error) {
	if s.branched {
		return "", fmt.Errorf("%w: numbers are retyped once all the agents' edits are merged", errUnchanged)
	}
	doc := s.doc
	var typed typedCount
	var clauses, citing []model.Node
	for _, n := range slices.Collect(doc.Paragraphs(doc.Body())) {
		if inContents(doc, n) || doc.StoryOf(n).Kind != model.Body {
			continue
		}
		c, at := s.countedAs(n), typedLabelAt(doc.Text(n))
		h := hit{n, match.Range{From: at, To: at + len(c.is)}}
		if wanted := typed.next(c); wanted != c.is && wanted != "" && !s.shownByField(h) {
			s.retype(h, wanted)
			clauses = append(clauses, n)
		}
	}
	shifted := s.shifted(model.Checkpoint{})
	for _, r := range slices.Backward(s.staleIn(s.citing(shifted), shifted)) {
		written := s.textOf(r.hit)
		if strings.HasPrefix(written, "(") { // the "(b)" of "4(a) and (b)"
			r.mended = r.mended[max(strings.LastIndex(r.mended, "("), 0):]
		}
		if r.mended != "" && r.mended != citation.Normal(written) {
			s.retype(r.hit, r.mended)
			citing = append(citing, r.node)
		}
	}
	slices.Reverse(citing)
	return s.describeRenumbering(clauses, citing)
}

func (s *Session) describeRenumbering(clauses, citing []model.Node) (string, error) {
	var lines []string
	if len(clauses) > 0 {
		lines = append(lines, "Renumbered "+s.names(clauses)+".")
	}
	if len(citing) > 0 {
		lines = append(lines, fmt.Sprintf("Retyped %s, in %s.", count(len(citing), "reference"), s.names(slices.Compact(citing))))
	}
	if len(lines) == 0 {
		return "", fmt.Errorf("%w: the typed numbers run on, and get_diff lists any stale reference that is not certain enough to retype", errUnchanged)
	}
	return strings.Join(lines, "\n"), nil
}

func (s *Session) retype(h hit, text string) {
	p := s.doc.Paragraph(h.node).Copy()
	s.writer.Replace(p, redline.Replacement{From: h.From, To: h.To, Content: redline.Text(text)})
	s.writer.Commit(h.node, p)
}

func (s *Session) countedAs(n model.Node) (c counted) {
	if !s.doc.IsNew(n) && !s.original.Deleted(n) {
		c.was, c.automatic = label(s.original, n), automaticNumber(s.original, n) != ""
	}
	if !s.doc.Deleted(n) {
		c.is, c.automatic = label(s.doc, n), automaticNumber(s.doc, n) != ""
	}
	return c
}

// typedLabelAt is where the label starts in a text that has one.
func typedLabelAt(text string) int {
	rest := strings.TrimSpace(text)
	return strings.Index(text, rest) + len(clauseWord.FindString(rest))
}
