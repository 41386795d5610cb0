package model

import (
	"sync"

	"docket/internal/docx/numbering"
	"docket/internal/docx/ooxml"
)

// definitions are the styles and lists, as read from their parts.
type definitions struct {
	styles *Styles
	lists  *numbering.Definitions
}

func (d *Document) loadDefinitions() error {
	_, styles, err := d.Part("styles")
	if err != nil {
		return err
	}
	_, lists, err := d.Part("numbering")
	if err != nil {
		return err
	}
	d.reserveIDs(styles)
	d.reserveIDs(lists)
	d.definitions = &definitions{parseStyles(styles), numbering.Parse(lists, styles)}
	return nil
}

// Styles are the document's styles.
func (d *Document) Styles() *Styles { return d.definitions.styles }

// Lists are the document's list definitions.
func (d *Document) Lists() *numbering.Definitions { return d.definitions.lists }

// Numbering is what decides the paragraph's list and level.
func (p *Paragraph) Numbering() numbering.Paragraph {
	list := ooxml.Child(p.Properties, "w:numPr")
	return numbering.Paragraph{
		Style: p.Style(), NumID: ooxml.Val(list, "w:numId"), Level: ooxml.Val(list, "w:ilvl"),
		Lang: ooxml.Val(p.Properties, "w:rPr", "w:lang"),
	}
}

// numbers are the list numbers of one state of the document. They are counted
// when first asked for, and dropped by an edit that could change them.
type numbers struct {
	counted sync.Once
	of      map[Node]numbering.Number
}

// Number is a paragraph's list number, with pending changes taken as accepted.
func (d *Document) Number(paragraph Node) numbering.Number {
	if !d.inList(paragraph) {
		return numbering.Number{}
	}
	d.numbers.counted.Do(func() { d.numbers.of = d.count() })
	return d.numbers.of[paragraph]
}

func (d *Document) inList(paragraph Node) bool {
	_, _, listed := d.Lists().Resolve(d.parse(paragraph).numbering)
	return listed
}

func (d *Document) count() map[Node]numbering.Number {
	of := map[Node]numbering.Number{}
	for _, story := range d.stories {
		main, boxes := d.Lists().NewCounter(), d.Lists().NewCounter()
		for n := range d.Paragraphs(story.Root) {
			parsed := d.parse(n)
			if !d.inList(n) || parsed.markDeleted || d.Deleted(n) || parsed.paragraph.onlyEndsSection() {
				continue
			}
			counter := main
			if d.Ancestor(n, "w:txbxContent") != 0 {
				counter = boxes
			}
			if number := counter.Next(parsed.numbering); number.NumID != "" {
				of[n] = number
			}
		}
	}
	return of
}

// onlyEndsSection reports whether the paragraph is nothing but a section break,
// which Word does not number whatever its style.
func (p *Paragraph) onlyEndsSection() bool {
	return !p.HasContent() && ooxml.Child(p.Properties, "w:sectPr") != ""
}

// recount drops the numbers if adding, changing or removing n could change them.
func (d *Document) recount(n Node) {
	if name := d.Name(n); name == "w:trPr" || name == "w:tcPr" {
		n = d.Parent(n)
	}
	for paragraph := range d.Paragraphs(n) {
		if d.inList(paragraph) {
			d.numbers = new(numbers)
			return
		}
	}
}

// Renumbered reports whether any list number may have changed since a checkpoint.
func (d *Document) Renumbered(since Checkpoint) bool { return d.numbers != since.numbers }
