package report

import (
	"regexp"
	"strings"

	"docket/internal/lab/mdtable"
)

// block is a heading, a paragraph or a table of a deliverable, for the page.
// It holds only text, which the template escapes.
type block struct {
	Heading bool
	Spans   []span
	Rows    [][][]span
}

// span is text that is inserted, deleted, bold or, with no Kind, plain.
type span struct{ Kind, Text string }

var (
	headingMark = regexp.MustCompile(`^#{1,6} +`)
	marked      = regexp.MustCompile(`<ins\b[^>]*>(?P<ins>.*?)</ins>|<del\b[^>]*>(?P<del>.*?)</del>|\*\*(?P<bold>[^*<]+)\*\*`)
)

// blocksOf lays out a deliverable's text, which has a line for each paragraph and Markdown's marks.
func blocksOf(text string) (blocks []block) {
	for _, part := range mdtable.Split(text) {
		if part.Rows != nil {
			rows := each(part.Rows, func(cells []string) [][]span { return each(cells, spansOf) })
			blocks = append(blocks, block{Rows: rows})
		} else if strings.TrimSpace(part.Line) != "" {
			mark := headingMark.FindString(part.Line)
			blocks = append(blocks, block{Heading: mark != "", Spans: spansOf(part.Line[len(mark):])})
		}
	}
	return blocks
}

func spansOf(line string) (spans []span) {
	end := 0
	for _, at := range marked.FindAllStringSubmatchIndex(line, -1) {
		spans = append(spans, span{Text: line[end:at[0]]})
		for group, kind := range marked.SubexpNames() {
			if from, to := at[2*group], at[2*group+1]; kind != "" && from >= 0 {
				spans = append(spans, span{kind, line[from:to]})
			}
		}
		end = at[1]
	}
	return append(spans, span{Text: line[end:]})
}
