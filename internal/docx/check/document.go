package check

import (
	"cmp"
	"regexp"
	"strings"

	"docket/internal/docx/citation"
	"docket/internal/docx/model"
)

// Document returns a document's findings in reading order.
func Document(doc *model.Document) []Finding {
	p := &proof{paragraphs: read(doc), index: map[[2]string]int{}}
	p.terms()
	p.references()
	p.fields(doc)
	p.placeholders()
	p.figures()
	return p.sorted()
}

// Clauses gives, for each paragraph's id, the number of the clause that it is
// in: its own, automatic or typed, or else the last one before it.
func Clauses(doc *model.Document) map[string]string {
	clauses := map[string]string{}
	for _, p := range read(doc) {
		clauses[p.id] = p.clause
	}
	return clauses
}

var (
	typedNumber = regexp.MustCompile(`^\s*(?:(?i:article|section|clause) )?(\d{1,3}(?:\.\d{1,3})*|[IVX]+|[A-Z])(?:[.:)]?\s+|\.|$)`)
	typedLetter = regexp.MustCompile(`^\s*\(?([a-z]{1,4}|[A-Z]|\d{1,2})\)\s`)
	attachment  = regexp.MustCompile(`^\s*(?i:(schedule|annex|appendix|exhibit|attachment))\s+(\d+(?:\.\d+)*[A-Za-z]?|[A-Z]{1,4}\d?)\b`)
	markerWord  = regexp.MustCompile(`^(?i:article|section|clause|paragraph)\s*`)
	oddSpaces   = strings.NewReplacer("\u00a0", " ", "\u2011", "-")
)

// headingLength is the most bytes that a paragraph can have and be only a title.
const headingLength = 120

func read(doc *model.Document) []paragraph {
	var paragraphs []paragraph
	for _, story := range doc.Stories() {
		if story.Kind == model.Comment {
			continue
		}
		clause := ""
		for n := range doc.Paragraphs(story.Root) {
			if doc.Deleted(n) {
				continue
			}
			p := readParagraph(doc, n)
			if p.attachment != "" {
				clause = ""
			}
			p.readNumber(doc, n, clause)
			clause = cmp.Or(p.number, clause)
			p.clause = clause
			paragraphs = append(paragraphs, p)
		}
	}
	return paragraphs
}

func readParagraph(doc *model.Document, n model.Node) paragraph {
	source := doc.Paragraph(n)
	p := paragraph{node: n, id: doc.ID(n), text: oddSpaces.Replace(doc.Text(n)), heading: doc.Styles().HeadingLevel(source) > 0}
	p.contents = strings.HasPrefix(strings.ToLower(doc.Styles().Name(source.Style())), "toc")
	if cell := doc.Holder(n); doc.Name(cell) == "w:tc" {
		cells := doc.Members(doc.Holder(cell), "w:tc")
		p.firstCell = len(cells) > 1 && cells[0] == cell
	}
	if title := doc.Number(n).Marker + " " + p.text; len(title) < headingLength && !p.contents {
		if match := attachment.FindStringSubmatch(title); match != nil {
			p.attachment = strings.ToLower(match[1]) + " " + match[2]
		}
	}
	return p
}

// readNumber finds the paragraph's full number, whether Word counts it or someone typed it.
func (p *paragraph) readNumber(doc *model.Document, n model.Node, previous string) {
	number := doc.Number(n)
	own, text := "", p.text
	if match := typedLetter.FindStringSubmatch(text); match != nil {
		own, text = "("+match[1]+")", text[len(match[0]):]
	} else if match := typedNumber.FindStringSubmatch(text); match != nil && (match[1][0] <= '9' || len(match[0]) > len(match[1])+1) {
		own, text = match[1], text[len(match[0]):]
	}
	if number.Marker != "" && !number.Bullet {
		own, text = citation.Normal(markerWord.ReplaceAllString(number.Full(), "")), p.text
	}
	if strings.HasPrefix(own, "(") {
		own = subclause(previous) + own
	}
	if p.contents || p.attachment != "" {
		own = ""
	}
	p.number, p.title = own, titleOf(text)
}

// titleOf is the heading that a paragraph is, or starts with: "Fees" in "Fees. The Buyer pays".
func titleOf(text string) string {
	if end := strings.IndexAny(text, ".:\n"); end >= 0 {
		text = text[:end]
	}
	if text = strings.TrimSpace(text); len(text) > headingLength {
		return ""
	}
	return text
}
