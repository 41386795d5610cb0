package redline

import (
	"slices"
	"strconv"

	"docket/internal/docx/model"
	"docket/internal/docx/worddiff"
)

// consolidate redoes each stretch of the writer's changes in which those from
// the id first on meet earlier ones. Edits on edits then read as one, and an edit
// that restores the old words leaves no mark.
func (w Writer) consolidate(p *model.Paragraph, first int) {
	for i := 0; i < len(p.Pieces); i++ {
		end, earlier, later := i, false, false
		for j := i; j < len(p.Pieces) && Outside(p.Pieces[j].In) == Outside(p.Pieces[i].In); j++ {
			piece := p.Pieces[j]
			if r := w.textRevision(piece); r != nil {
				id, _ := strconv.Atoi(r.ID)
				end, later = j+1, later || id >= first || isWithdrawal(r)
				earlier = earlier || id < first
			} else if piece.IsContent() || piece.In != Outside(piece.In) || j == i {
				break
			}
		}
		if earlier && later {
			redone := w.redo(p.Pieces[i:end])
			p.Pieces, end = slices.Replace(p.Pieces, i, end, redone...), i+len(redone)
		}
		i = max(i, end-1)
	}
}

// textRevision is the writer's insertion, deletion or withdrawal of a piece of
// text in which no one else has a hand, or nil.
func (w Writer) textRevision(piece model.Piece) *model.Revision {
	in := piece.In
	switch {
	case piece.Text == "" || in == nil || in.Revision == nil:
		return nil
	case isWithdrawal(in.Revision):
		return in.Revision
	case w.Owns(in.Revision) && (in.Name == "w:ins" || in.Name == "w:del") && in.Parent == Outside(in):
		return in.Revision
	}
	return nil
}

// redo compares what a stretch deletes with what it inserts, and marks only the difference.
func (w Writer) redo(stretch []model.Piece) []model.Piece {
	in := Outside(stretch[0].In)
	var old, added model.Paragraph
	for _, piece := range stretch {
		r := w.textRevision(piece)
		switch piece.In = in; {
		case r == nil || r.Name == "w:del" && !isWithdrawal(r):
			old.Pieces = append(old.Pieces, piece)
		case r.Name == "w:ins":
			added.Pieces = append(added.Pieces, piece)
		}
	}
	edits := worddiff.Diff(old.Text(), added.Text())
	if !formattedAlike(&old, &added, edits) {
		edits = []worddiff.Edit{{To: len(old.Text()), NewTo: len(added.Text())}}
	}
	grown := 0
	for _, e := range edits {
		i, j := old.Span(e.From+grown, e.To+grown)
		w.Delete(&old, func(k int) bool { return i <= k && k < j && old.Pieces[k].Text != "" })
		from, to := added.Span(e.NewFrom, e.NewTo)
		w.insertIn(&old, j, in, added.Pieces[from:to])
		grown += e.NewTo - e.NewFrom - (e.To - e.From)
	}
	return old.Pieces
}

// formattedAlike reports whether the text that edits keep looks the same on both sides.
func formattedAlike(a, b *model.Paragraph, edits []worddiff.Edit) bool {
	aLooks, bLooks := looks(a), looks(b)
	aAt, bAt := 0, 0
	for _, e := range append(edits, worddiff.Edit{From: len(aLooks), NewFrom: len(bLooks)}) {
		if !slices.Equal(aLooks[aAt:e.From], bLooks[bAt:e.NewFrom]) {
			return false
		}
		aAt, bAt = e.To, e.NewTo
	}
	return true
}

// looks lists the run properties of each byte of the text.
func looks(p *model.Paragraph) []string {
	var all []string
	for _, piece := range p.Pieces {
		all = append(all, slices.Repeat([]string{Plain(piece.Properties())}, len(piece.Current()))...)
	}
	return all
}
