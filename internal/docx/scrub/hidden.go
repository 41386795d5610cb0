package scrub

import (
	"cmp"
	"slices"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

// hiddenText removes what is hidden by its own formatting or by its style.
func (s *scrubber) hiddenText(doc *model.Document) {
	for _, n := range slices.Collect(doc.Paragraphs(0)) {
		if doc.Attached(n) {
			s.hiddenIn(doc, n)
		}
	}
}

func (s *scrubber) hiddenIn(doc *model.Document, n model.Node) {
	p := doc.Paragraph(n)
	isHidden := func(properties string) bool {
		return ooxml.On(doc.Styles().RunProperty(properties, cmp.Or(p.Style(), doc.Styles().Default), "w:vanish"))
	}
	goes := make([]bool, len(p.Pieces))
	for i, piece := range p.Pieces {
		goes[i] = piece.IsContent() && piece.Run != nil && isHidden(piece.Properties())
	}
	keepFieldsWhole(p, goes)
	if !slices.Contains(goes, true) {
		return
	}
	kept, text := &model.Paragraph{Start: p.Start, Properties: p.Properties}, ""
	for i, piece := range p.Pieces {
		if !goes[i] {
			kept.Pieces = append(kept.Pieces, piece)
			continue
		}
		text += piece.Text
		if note := doc.NoteOf(piece); note != 0 {
			doc.Remove(note)
		}
	}
	s.count(HiddenText, cmp.Or(strings.TrimSpace(text), "(a picture, field or note)"))
	// A hidden mark showed no line of its own. The paragraph stays if something else needs it.
	needed := slices.ContainsFunc(kept.Pieces, func(piece model.Piece) bool { return piece.Name != "w:proofErr" && piece.Name != "w:r" })
	if isHidden(ooxml.Child(p.Properties, "w:rPr")) && !needed && ooxml.Child(p.Properties, "w:sectPr") == "" && doc.Name(doc.Next(n)) == "w:p" {
		doc.Remove(n)
		return
	}
	doc.SetParagraph(n, kept)
}

// keepFieldsWhole spares the code of a field unless all of the field is hidden.
func keepFieldsWhole(p *model.Paragraph, goes []bool) {
	whole := make([]bool, len(goes))
	for _, f := range p.Fields() {
		hidden := true
		for i := f.From; i < f.To; i++ {
			hidden = hidden && (goes[i] || !p.Pieces[i].IsContent())
		}
		for i := f.From; i < f.To && hidden; i++ {
			whole[i] = true
		}
	}
	for i, piece := range p.Pieces {
		if piece.Name == "w:fldChar" || piece.Name == "w:instrText" {
			goes[i] = whole[i]
		}
	}
}
