package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
)

// Page is a document with its pending changes, ready to be drawn. Every string
// in it is the document's, and must be shown as text.
type Page struct {
	Body     []Block   `json:"body"`
	Headers  [][]Block `json:"headers,omitempty"`
	Footers  [][]Block `json:"footers,omitempty"`
	Notes    []Note    `json:"notes,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
	Changes  []Change  `json:"changes,omitempty"`
}

// Block is a table if it has Rows, and otherwise a paragraph.
type Block struct {
	ID    string `json:"id,omitempty"`
	Style string `json:"style,omitempty"`
	// Heading is the level in the outline, from 1.
	Heading int `json:"heading,omitempty"`
	// Marker is the list number with changes accepted, and Level its depth, from 0.
	// FormerMarker is the number with changes rejected, where that differs.
	Marker       string `json:"marker,omitempty"`
	FormerMarker string `json:"former_marker,omitempty"`
	Level        int    `json:"level,omitempty"`
	// Align is center, right or justify.
	Align string `json:"align,omitempty"`
	Runs  []Run  `json:"runs,omitempty"`
	// Marks are the revisions of the paragraph's mark and of its properties.
	Marks []Mark    `json:"marks,omitempty"`
	Boxes [][]Block `json:"boxes,omitempty"`

	Rows []Row `json:"rows,omitempty"`
	// Columns are the widths of the table's grid, in twentieths of a point.
	Columns []int `json:"columns,omitempty"`
}

// Row is a table row.
type Row struct {
	Cells []Cell `json:"cells"`
	Marks []Mark `json:"marks,omitempty"`
}

// Cell is a table cell. One that is merged into the cell above is left out, as in HTML.
type Cell struct {
	Blocks  []Block `json:"blocks"`
	ColSpan int     `json:"col_span,omitempty"`
	RowSpan int     `json:"row_span,omitempty"`
	// Fill is the shading, as six hex digits.
	Fill  string `json:"fill,omitempty"`
	Marks []Mark `json:"marks,omitempty"`
}

// Run is text that looks alike and has the same revisions and comments.
type Run struct {
	Text string `json:"text"`
	// Object says that Text is only a label, such as "[image]".
	Object bool `json:"object,omitempty"`
	// Note is the id of the note that the run refers to, and Text is then its number.
	Note string `json:"note,omitempty"`
	// Emphasis has any of bold, italic, underline, strike, caps, hidden, highlight, superscript and subscript.
	Emphasis []string `json:"emphasis,omitempty"`
	Link     string   `json:"link,omitempty"`
	// Marks are outermost first: an insertion, then a deletion of it, then a change of formatting.
	Marks []Mark `json:"marks,omitempty"`
	// Comments are the ids of those that are on the run.
	Comments []string `json:"comments,omitempty"`
}

// Mark is one revision.
type Mark struct {
	// Kind is insert, delete, move_to, move_from or format.
	Kind string `json:"kind"`
	// ID is the revision's own, and Change that of the Change that it is part of.
	ID     string `json:"id"`
	Change string `json:"change"`
	Author string `json:"author"`
}

// Note is a footnote or an endnote.
type Note struct {
	ID     string  `json:"id"`
	Number string  `json:"number"`
	Blocks []Block `json:"blocks"`
}

// Comment is a comment or a reply.
type Comment struct {
	ID        string `json:"id"`
	Author    string `json:"author"`
	Date      string `json:"date,omitempty"`
	Text      string `json:"text"`
	Paragraph string `json:"paragraph,omitempty"`
	Parent    string `json:"parent,omitempty"`
	Resolved  bool   `json:"resolved,omitempty"`
}

// Change is a revisions.Change. To decide on it, select all of its IDs.
type Change struct {
	ID        string   `json:"id"`
	IDs       []string `json:"ids"`
	Kind      string   `json:"kind"`
	Author    string   `json:"author"`
	Date      string   `json:"date,omitempty"`
	Paragraph string   `json:"paragraph,omitempty"`
	Text      string   `json:"text,omitempty"`
}

// Render turns a document into a Page.
func Render(doc *model.Document) (Page, error) {
	former, err := In(doc, Original)
	if err != nil {
		return Page{}, err
	}
	changes := revisions.List(doc)
	r := renderer{doc: doc, former: former, names: changeNames(changes), notes: map[model.Node]string{}, noteCounts: map[string]int{}}
	var page Page
	for _, story := range doc.Stories() {
		r.links, r.comments = doc.Links(story), nil
		switch story.Kind {
		case model.Body:
			page.Body = r.blocks(doc.Body())
		case model.Header:
			page.Headers = append(page.Headers, r.blocks(story.Root))
		case model.Footer:
			page.Footers = append(page.Footers, r.blocks(story.Root))
		case model.Footnote, model.Endnote:
			for _, n := range r.noteOrder {
				if doc.Parent(n) == story.Root {
					page.Notes = append(page.Notes, Note{noteID(doc, n), r.notes[n], r.blocks(n)})
				}
			}
		}
	}
	for _, c := range doc.Comments() {
		page.Comments = append(page.Comments, Comment{c.ID, c.Author, c.Date, c.Text, doc.ID(c.Paragraph), c.Parent, c.Resolved})
	}
	for _, c := range changes {
		page.Changes = append(page.Changes, Change{c.IDs[0], c.IDs, c.Kind, c.Author, c.Date, doc.ID(c.Paragraph), c.Text})
	}
	return page, nil
}

func noteID(doc *model.Document, note model.Node) string {
	return strings.TrimPrefix(doc.Name(note), "w:") + ooxml.Attr(doc.StartTag(note), "w:id")
}

type renderer struct {
	doc, former *model.Document
	names       map[string]string
	links       map[string]string
	comments    []string // those whose range is open
	notes       map[model.Node]string
	noteOrder   []model.Node
	noteCounts  map[string]int
}

var markKinds = map[string]string{
	"w:ins": "insert", "w:cellIns": "insert", "w:del": "delete", "w:cellDel": "delete", "w:moveTo": "move_to", "w:moveFrom": "move_from",
}

func (r *renderer) marks(of ...*model.Revision) (marks []Mark) {
	for _, revision := range of {
		if revision != nil {
			marks = append(marks, Mark{cmp.Or(markKinds[revision.Name], "format"), revision.ID, cmp.Or(r.names[revision.ID], revision.ID), revision.Author})
		}
	}
	return marks
}

func (r *renderer) blocks(container model.Node) []Block {
	blocks := []Block{}
	for _, n := range r.doc.Members(container, "w:p", "w:tbl") {
		if r.doc.Name(n) == "w:p" {
			blocks = append(blocks, r.paragraph(n))
		} else if table := r.table(n); len(table.Rows) > 0 {
			blocks = append(blocks, table)
		}
	}
	return blocks
}

func (r *renderer) table(n model.Node) Block {
	doc := r.doc
	table := Block{Columns: doc.ColumnWidths(n)}
	above := map[int]*Cell{} // by column
	for _, rowNode := range doc.Members(n, "w:tr") {
		cells := doc.Cells(rowNode)
		row := Row{Cells: make([]Cell, 0, len(cells)), Marks: r.marks(doc.Marks(rowNode)...)}
		for _, c := range cells {
			if top := above[c.Column]; c.Merged && top != nil {
				top.RowSpan = max(top.RowSpan, 1) + 1
				continue
			}
			cell := Cell{Blocks: r.blocks(c.Node), Marks: r.marks(doc.Marks(c.Node)...)}
			if c.Span > 1 {
				cell.ColSpan = c.Span
			}
			fill := ooxml.Attr(ooxml.Child(doc.Properties(c.Node), "w:shd"), "w:fill")
			if _, err := strconv.ParseUint(fill, 16, 24); err == nil && len(fill) == 6 {
				cell.Fill = fill
			}
			row.Cells = append(row.Cells, cell)
			above[c.Column] = &row.Cells[len(row.Cells)-1]
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

var alignments = map[string]string{"center": "center", "right": "right", "end": "right", "both": "justify", "distribute": "justify"}

func (r *renderer) paragraph(n model.Node) Block {
	doc, styles := r.doc, r.doc.Styles()
	p, number := doc.Paragraph(n), doc.Number(n)
	block := Block{
		ID: doc.ID(n), Style: styles.Name(p.Style()), Heading: styles.HeadingLevel(p), Marker: number.Marker, Level: number.Level,
		Align: alignments[ooxml.Attr(styles.ParagraphProperty(p, "w:jc"), "w:val")],
		Marks: r.marks(append(p.Marks(), model.ReadRevision(ooxml.Child(p.Properties, "w:pPrChange")))...),
	}
	if former := r.former.Number(n); former.Marker != number.Marker {
		if block.FormerMarker = former.Marker; number.Marker == "" {
			block.Level = former.Level
		}
	}
	fields := p.Fields()
	for i, piece := range p.Pieces {
		switch id := ooxml.Attr(piece.XML, "w:id"); piece.Name {
		case "w:commentRangeStart":
			r.comments = append(slices.Clip(r.comments), id)
		case "w:commentRangeEnd", "w:commentReference":
			r.comments = slices.DeleteFunc(slices.Clone(r.comments), func(other string) bool { return other == id })
		}
		if run := r.run(piece, p.Style()); run.Text != "" {
			run.Link = linkOf(piece, i, fields, r.links)
			block.Runs = appendRun(block.Runs, run)
		}
	}
	for box := range doc.Children(n) {
		block.Boxes = append(block.Boxes, r.blocks(box))
	}
	return block
}

var renderedEmphases = []struct{ property, name string }{
	{"w:b", "bold"}, {"w:i", "italic"}, {"w:u", "underline"}, {"w:strike", "strike"}, {"w:caps", "caps"}, {"w:vanish", "hidden"}, {"w:highlight", "highlight"},
}

func (r *renderer) run(piece model.Piece, style string) Run {
	run := Run{Text: piece.Text, Comments: r.comments}
	if note := r.doc.NoteOf(piece); note != 0 {
		if r.notes[note] == "" {
			r.noteCounts[piece.Name]++
			r.notes[note], r.noteOrder = strconv.Itoa(r.noteCounts[piece.Name]), append(r.noteOrder, note)
		}
		run.Text, run.Note = r.notes[note], noteID(r.doc, note)
	} else if run.Text == "" {
		run.Text, run.Object = ObjectLabel(piece), true
	}
	if run.Text == "" {
		return run
	}
	styles := r.doc.Styles()
	style = cmp.Or(style, styles.Default)
	for _, e := range renderedEmphases {
		if ooxml.On(styles.RunProperty(piece.Properties(), style, e.property)) {
			run.Emphasis = append(run.Emphasis, e.name)
		}
	}
	if script := ooxml.Attr(styles.RunProperty(piece.Properties(), style, "w:vertAlign"), "w:val"); script == "superscript" || script == "subscript" {
		run.Emphasis = append(run.Emphasis, script)
	}
	run.Marks = r.marks(piece.Revisions()...)
	return run
}

// appendRun adds a run, as part of the last one if nothing sets them apart.
func appendRun(runs []Run, run Run) []Run {
	if len(runs) > 0 {
		last := &runs[len(runs)-1]
		if !last.Object && !run.Object && last.Note+run.Note == "" && last.Link == run.Link &&
			slices.Equal(last.Emphasis, run.Emphasis) && slices.Equal(last.Marks, run.Marks) && slices.Equal(last.Comments, run.Comments) {
			last.Text += run.Text
			return runs
		}
	}
	return append(runs, run)
}
