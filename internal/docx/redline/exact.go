package redline

import (
	"slices"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

// These mark exactly what they are given, for a caller that has worked out from
// another document what has to change.

// SpellOutFields returns pieces with their simple fields in the long form, which Word can track.
func SpellOutFields(pieces []model.Piece) []model.Piece {
	p := &model.Paragraph{Pieces: pieces}
	spellOutFields(p, func(model.Field) bool { return true })
	return p.Pieces
}

// Strike returns pieces with their content deleted.
func (w Writer) Strike(pieces []model.Piece) []model.Piece {
	p := &model.Paragraph{Pieces: SpellOutFields(slices.Clone(pieces))}
	w.Delete(p, func(i int) bool { return p.Pieces[i].IsContent() })
	return p.Pieces
}

// MoveAway returns pieces with their content marked as moved somewhere else.
func (w Writer) MoveAway(pieces []model.Piece) []model.Piece {
	pieces = SpellOutFields(slices.Clone(pieces))
	var away *model.Wrapper
	for i, piece := range pieces {
		if !piece.IsContent() || piece.Deletion() != nil {
			away = nil
			continue
		}
		if away == nil || away.Parent != piece.In {
			away = w.Wrapper("w:moveFrom", piece.In)
		}
		pieces[i].In = away
	}
	return pieces
}

// MoveRange returns the markers around one end of a move, whose kind is w:moveFrom
// or w:moveTo. The two ends have one name.
func (w Writer) MoveRange(kind, name string) (start, end model.Piece) {
	xml := ooxml.SetAttr(w.Mark(kind+"RangeStart"), "w:name", name)
	if w.Date == "" { // a range must have one
		xml = ooxml.SetAttr(xml, "w:date", "1980-01-01T00:00:00Z")
	}
	return model.Piece{Name: kind + "RangeStart", XML: xml},
		model.Piece{Name: kind + "RangeEnd", XML: ooxml.Tag(kind+"RangeEnd", "w:id", ooxml.Attr(xml, "w:id"))}
}

// DeleteMark deletes a paragraph's mark, whatever follows it.
func (w Writer) DeleteMark(p *model.Paragraph) { MarkParagraph(p, w.deletion("w:del", p.Marks()...)) }

// KeepingOldest is a writer that, when it changes formatting over another
// author's pending change, keeps on record what was there before either.
// Rejecting every change then still gives the original.
func (w Writer) KeepingOldest() Writer {
	w.deep = true
	return w
}
