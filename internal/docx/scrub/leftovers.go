package scrub

import (
	"fmt"
	"slices"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
)

// leftovers names what may hold more than it shows, and cannot be scrubbed without changing the document.
func (s *scrubber) leftovers(doc *model.Document) []string {
	warnings := slices.Concat(s.linkedFiles(), tellingFields(doc), unreferencedNotes(doc), s.unshownMargins(doc))
	slices.Sort(warnings)
	if pending := len(revisions.List(doc)); pending > 0 {
		warnings = append(warnings, fmt.Sprintf("tracked changes (%d) are still there, deleted text included; accept or reject them to remove it", pending))
	}
	return append([]string{}, slices.Compact(warnings)...)
}

func (s *scrubber) linkedFiles() (warnings []string) {
	for _, name := range s.pkg.Names() {
		links, err := s.pkg.Relationships(name)
		s.check(err)
		for _, link := range links {
			switch kind := link.Kind(); {
			case link.External && (localPath.MatchString(link.Target) || strings.Contains(link.Target, `\`)):
				warnings = append(warnings, "a link shows the path "+link.Target)
			case kind == "oleObject" || kind == "package" || kind == "aFChunk" || kind == "vbaProject":
				warnings = append(warnings, "the embedded file "+link.Target+" is as it was")
			}
		}
	}
	return warnings
}

// propertyFields show, as part of the text, who wrote a file or where it is kept.
var propertyFields = strings.Fields("AUTHOR LASTSAVEDBY USERNAME USERINITIALS USERADDRESS FILENAME TEMPLATE DOCPROPERTY DOCVARIABLE")

func tellingFields(doc *model.Document) (warnings []string) {
	for n := range doc.Paragraphs(0) {
		if source := doc.Source(n); !strings.Contains(source, "<w:instrText") && !strings.Contains(source, "<w:fldSimple") {
			continue
		}
		p := doc.Paragraph(n)
		for _, field := range p.Fields() {
			shown := doc.Text(n)[p.Offset(field.ResultFrom):p.Offset(field.ResultTo)]
			if localPath.MatchString(field.Code) {
				warnings = append(warnings, "a field has a path in its code: "+strings.TrimSpace(field.Code))
			} else if slices.Contains(propertyFields, field.Kind()) && strings.TrimSpace(shown) != "" {
				warnings = append(warnings, fmt.Sprintf("the field %s still shows %q", field.Kind(), shown))
			}
		}
	}
	return warnings
}

// unreferencedNotes finds the notes that no mark leads to, which Word does not show.
func unreferencedNotes(doc *model.Document) (warnings []string) {
	referenced := map[model.Node]bool{}
	for n := range doc.Paragraphs(0) {
		if strings.Contains(doc.Source(n), "noteReference ") {
			for _, piece := range doc.Paragraph(n).Pieces {
				referenced[doc.NoteOf(piece)] = true
			}
		}
	}
	for _, kind := range []string{model.Footnote, model.Endnote} {
		for note := range doc.Children(doc.Story(kind).Root) {
			noteType := ooxml.Attr(doc.StartTag(note), "w:type")
			if text := textOf(doc, note); !referenced[note] && text != "" && (noteType == "" || noteType == "normal") {
				warnings = append(warnings, fmt.Sprintf("a %s that Word does not show says %.80q", kind, text))
			}
		}
	}
	return warnings
}

// unshownMargins finds the headers and footers for first or even pages where
// those are turned off, which often still name an earlier matter.
func (s *scrubber) unshownMargins(doc *model.Document) (warnings []string) {
	_, settings, err := doc.Part("settings")
	s.check(err)
	main, err := s.pkg.XML(s.main)
	s.check(err)
	shown := map[string]bool{"default": true, "even": ooxml.On(ooxml.Child(settings, "w:evenAndOddHeaders"))}
	ids := map[string][]string{}
	for scanner := (ooxml.Scanner{Source: main}); scanner.Next(); {
		switch tag := scanner.Raw(); {
		case scanner.Token != ooxml.Start && scanner.Token != ooxml.Empty:
		case scanner.Name == "w:titlePg": // a later section may take over an earlier one's
			shown["first"] = shown["first"] || ooxml.On(tag)
		case scanner.Name == "w:headerReference" || scanner.Name == "w:footerReference":
			ids[ooxml.Attr(tag, "r:id")] = append(ids[ooxml.Attr(tag, "r:id")], ooxml.Attr(tag, "w:type"))
		}
	}
	links, err := s.pkg.Relationships(s.main)
	s.check(err)
	for _, link := range links {
		root := doc.StoryIn(link.Target).Root
		if pages := ids[link.ID]; root != 0 && pages != nil && !slices.ContainsFunc(pages, func(page string) bool { return shown[page] }) {
			if text := textOf(doc, root); text != "" {
				warnings = append(warnings, fmt.Sprintf("a %s that Word does not show says %.80q", link.Kind(), text))
			}
		}
	}
	return warnings
}

func textOf(doc *model.Document, container model.Node) string {
	var words []string
	for n := range doc.Paragraphs(container) {
		words = append(words, strings.Fields(doc.Text(n))...)
	}
	return strings.Join(words, " ")
}
