package check

import (
	"regexp"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

var fieldError = regexp.MustCompile(`Error! (?:Reference source not found|Bookmark not defined)`)

// fields checks Word's own cross-references.
func (p *proof) fields(doc *model.Document) {
	bookmarks := bookmarksOf(doc)
	for at, paragraph := range p.paragraphs {
		if strings.Contains(paragraph.text, "Error! ") && fieldError.MatchString(paragraph.text) {
			text := fieldError.FindString(paragraph.text)
			p.report(at, Error, brokenReference, text, "a cross-reference shows “%s”", text)
			continue
		}
		source := doc.Paragraph(paragraph.node)
		for _, field := range source.Fields() {
			words := strings.Fields(field.Code)
			if field.Kind() != "REF" && field.Kind() != "NOTEREF" || len(words) < 2 {
				continue
			}
			if name := strings.Trim(words[1], `"`); !bookmarks[strings.ToLower(name)] {
				shown := clip(doc.Text(paragraph.node)[source.Offset(field.ResultFrom):source.Offset(field.ResultTo)])
				p.report(at, Warning, brokenReference, name, "the cross-reference “%s” has lost its target, and will show an error when Word updates it", shown)
			}
		}
	}
}

// bookmarksOf lists the bookmarks that are not in deleted paragraphs.
func bookmarksOf(doc *model.Document) map[string]bool {
	names := map[string]bool{}
	for _, story := range doc.Stories() {
		for n := range doc.Walk(story.Root) {
			if source := doc.Source(n); strings.Contains(source, "<w:bookmarkStart") && !doc.Deleted(n) {
				for s := (ooxml.Scanner{Source: source}); s.Next(); {
					if s.Name == "w:bookmarkStart" {
						names[strings.ToLower(ooxml.Attr(s.Raw(), "w:name"))] = true
					}
				}
			}
		}
	}
	return names
}
