package compose

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	east "github.com/yuin/goldmark/extension/ast"
)

func (w *writer) table(n *east.Table) {
	var rows [][][]span
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make([][]span, len(n.Alignments))
		for i, cell := 0, row.FirstChild(); cell != nil && i < len(cells); i, cell = i+1, cell.NextSibling() {
			cells[i] = w.spans(cell, look{})
		}
		if surplus := w.surplus(row.LastChild()); surplus != "" {
			cells[len(cells)-1] = append(cells[len(cells)-1], span{text: " | " + surplus})
		}
		rows = append(rows, cells)
	}
	// Markdown demands a heading row, so a table without one has it empty.
	headed := len(rows) == 1 || !isEmptyRow(rows[0])
	if !headed {
		rows = rows[1:]
	}
	if w.afterTable || w.newPage || w.lead != "" {
		w.write(paragraph{}) // Word would join the two tables
	}
	widths := columnWidths(rows, w.textWidth)
	tableLook := "0600" // no bands
	if headed {
		tableLook = "0620"
	}
	w.out.WriteString("<w:tbl><w:tblPr>" + value("tblStyle", w.style("RuledTable")) +
		`<w:tblW w:w="5000" w:type="pct"/><w:tblLayout w:type="fixed"/>` + value("tblLook", tableLook) + "</w:tblPr><w:tblGrid>")
	for _, width := range widths {
		fmt.Fprintf(w.out, `<w:gridCol w:w="%d"/>`, width)
	}
	w.out.WriteString("</w:tblGrid>")
	for i, cells := range rows {
		w.row(cells, widths, n.Alignments, headed && i == 0)
	}
	w.out.WriteString("</w:tbl>")
	w.afterTable = true
}

// surplus is what a row has after its last cell. Markdown drops it, but it is
// most often the rest of a cell that had a bar in its text.
func (w *writer) surplus(last ast.Node) string {
	if last == nil || last.Lines().Len() == 0 {
		return ""
	}
	rest, _, _ := bytes.Cut(w.source[last.Lines().At(0).Stop:], []byte("\n"))
	return unescaped(bytes.Trim(rest, "| \t"))
}

func isEmptyRow(cells [][]span) bool {
	for _, cell := range cells {
		if len(cell) > 0 {
			return false
		}
	}
	return true
}

// shortRow is the most characters that a row may have and be kept on one page.
const shortRow = 600

func (w *writer) row(cells [][]span, widths []int, alignments []east.Alignment, isHeading bool) {
	length := 0
	for _, cell := range cells {
		length += len(plain(cell))
	}
	properties := when(length <= shortRow, "<w:cantSplit/>") + when(isHeading, "<w:tblHeader/>")
	w.out.WriteString("<w:tr>" + when(properties != "", "<w:trPr>"+properties+"</w:trPr>"))
	for i, cell := range cells {
		p := paragraph{style: "TableText", runs: w.runs(cell)}
		if isHeading {
			p.style = "TableHeading"
		}
		if a := alignments[i]; a == east.AlignRight || a == east.AlignCenter {
			p.layout = value("jc", a.String())
		}
		fmt.Fprintf(w.out, `<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/></w:tcPr>`, widths[i])
		w.write(p)
		w.out.WriteString("</w:tc>")
	}
	w.out.WriteString("</w:tr>")
}

// columnWidths gives each column room for its longest word, and shares out the
// rest by how much text each has.
func columnWidths(rows [][][]span, total int) []int {
	const character, margins, longestWord = 108, 240, 24
	least, wish := make([]float64, len(rows[0])), make([]float64, len(rows[0]))
	var allLeast, allWish float64
	for i := range least {
		word, longest := 2, 2
		for _, cells := range rows {
			text := plain(cells[i])
			longest = max(longest, utf8.RuneCountInString(text))
			for field := range strings.FieldsSeq(text) {
				word = max(word, min(utf8.RuneCountInString(field), longestWord))
			}
		}
		least[i], wish[i] = float64(word*character+margins), math.Pow(float64(longest), 0.8)
		allLeast, allWish = allLeast+least[i], allWish+wish[i]
	}
	squeeze, spare := min(1, float64(total)/allLeast), max(0, float64(total)-allLeast)
	widths := make([]int, len(least))
	for i := range widths {
		widths[i] = int(least[i]*squeeze + spare*wish[i]/allWish)
	}
	return widths
}
