package officejs

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

// reading is a paragraph part way through: the text as it was sent and as it will be.
type reading struct {
	*deriver
	node          model.Node
	before, after []uint16
	spans         []Span
	// open says that the last span may go on: nothing that stays has come since.
	open bool
	// stranded is a deleted object that no deleted text has enclosed yet.
	stranded bool
	// inherited are the font's properties that new text may take from its neighbours.
	inherited Properties
	// link is the address of the new link field that is open.
	link   string
	placed []Comment
	starts map[string]int
}

func (d *deriver) read(n model.Node) *reading {
	r := &reading{deriver: d, node: n, inherited: Properties{}, starts: map[string]int{}}
	if d.hasNew(d.doc.Source(n)) {
		r.inherit(d.doc.Paragraph(n))
	}
	return r
}

// paragraph reads one that was sent. tail are the paragraphs split off from it.
func (d *deriver) paragraph(n model.Node, tail []model.Node) {
	p, last := d.doc.Paragraph(n), d.doc.Paragraph(append([]model.Node{n}, tail...)[len(tail)])
	r := d.read(n)
	for _, piece := range p.Pieces {
		r.piece(piece, d.isNew(piece.Insertion()), d.isNew(piece.Deletion()))
	}
	for _, split := range tail {
		for _, piece := range d.doc.Paragraph(split).Pieces {
			if piece.IsContent() && !d.isNew(piece.Insertion()) {
				r.piece(piece, false, piece.Deletion() == nil || d.isNew(piece.Deletion()))
			}
		}
	}
	was, index := d.formerly(last), len(d.texts())
	d.plan.Stories[d.story].Texts = append(d.texts(), string(utf16.Decode(r.before)))
	e := Edit{
		Kind: Change, Paragraph: index, Label: d.doc.Number(n).Marker,
		Spans: r.spans, After: string(utf16.Decode(r.after)), Format: d.format(was, n), Comments: r.finishComments(),
	}
	if d.removes(last.Marks()) && len(tail) == 0 && !p.HasContent() {
		d.edit(Edit{Kind: Delete, Paragraph: index, Comments: e.Comments})
		return
	}
	r.reportStranded()
	if d.removes(last.Marks()) && len(tail) > 0 {
		d.manual("Join a split paragraph to the next", n)
	} else if d.removes(last.Marks()) {
		d.edit(Edit{Kind: Join, Paragraph: index, Through: index + 1})
	}
	if e.Spans != nil || e.Format != nil || e.Comments != nil {
		d.edit(e)
	}
	if list := d.listOf(was).ID; list != "" && d.story == 0 && len(r.before) > 0 && len(d.plan.Lists[list]) < 5 {
		d.plan.Lists[list] = append(d.plan.Lists[list], index)
	}
}

// cover records that a deleted piece takes its note or text boxes with it.
func (d *deriver) cover(piece model.Piece) {
	if kind := noteKind(piece); kind != "" {
		d.seen[d.doc.Entry(kind, ooxml.Attr(piece.XML, "w:id"))] = true
	}
	for _, box := range model.Boxes(piece.XML) {
		d.seen[box] = true
	}
}

func (d *deriver) newParagraph(n, like model.Node) Block {
	r := d.read(n)
	r.inherit(d.formatting(like))
	for _, piece := range d.doc.Paragraph(n).Pieces {
		r.piece(piece, true, false)
	}
	block := Block{Format: d.format(d.formatting(like), n), Comments: r.finishComments()}
	for _, span := range r.spans {
		block.Runs = append(block.Runs, span.Runs...)
	}
	return block
}

func (r *reading) piece(piece model.Piece, inserted, deleted bool) {
	text := utf16.Encode([]rune(piece.Text))
	switch {
	case strings.HasPrefix(piece.Name, "w:comment"):
		r.anchor(piece)
	case !piece.IsContent(), piece.Deletion() != nil && !deleted, inserted && deleted:
	case inserted:
		r.insert(piece)
		r.after = append(r.after, text...)
	case deleted && len(text) == 0:
		r.stranded = true
		r.cover(piece)
	case deleted:
		if span := r.span(); span.To == span.From {
			r.reportStranded()
		}
		r.before, r.stranded = append(r.before, text...), false
		r.span().To = len(r.before)
	default:
		r.open = false
		r.reportStranded()
		r.reformat(piece, len(text))
		r.before, r.after = append(r.before, text...), append(r.after, text...)
	}
}

// span is the replacement under way.
func (r *reading) span() *Span {
	if !r.open {
		r.spans, r.open = append(r.spans, Span{From: len(r.before), To: len(r.before)}), true
	}
	return &r.spans[len(r.spans)-1]
}

// reportStranded: Office.js finds only text, so it deletes a note's reference,
// a field or a picture only along with text on both sides of it.
func (r *reading) reportStranded() {
	if r.stranded {
		r.manual("Delete a note, field or picture", r.node)
	}
	r.stranded = false
}

func (r *reading) insert(piece model.Piece) {
	run := Run{Text: piece.Text, Note: noteKind(piece)}
	switch {
	case run.Note != "":
		run.Text = r.noteText(r.doc.Entry(run.Note, ooxml.Attr(piece.XML, "w:id")))
	case piece.Name == "w:fldChar" || piece.Name == "w:instrText":
		r.field(piece)
		return
	case piece.Name == "w:softHyphen":
		return
	case piece.Text == "" || piece.Name == "w:br" && ooxml.Attr(piece.XML, "w:type") != "":
		r.manual("Insert a picture, symbol, equation or page break", r.node)
		if piece.Text == "" {
			return
		}
	default:
		run.Font, run.Link = r.newFont(piece), r.link
		if link := piece.Within("w:hyperlink"); link != nil {
			run.Link = r.links[ooxml.Attr(link.Start, "r:id")]
		}
	}
	span := r.span()
	if last := len(span.Runs) - 1; last >= 0 && run.Note+span.Runs[last].Note == "" && run.Link == span.Runs[last].Link && equal(run.Font, span.Runs[last].Font) {
		span.Runs[last].Text += run.Text
		return
	}
	span.Runs = append(span.Runs, run)
}

var linkCode = regexp.MustCompile(`^\s*HYPERLINK\s+"([^"]+)"`)

// field follows a new field. Office.js can make one that is a link.
func (r *reading) field(piece model.Piece) {
	if piece.FieldCharacter() == "end" {
		r.link = ""
	}
	if piece.Name != "w:instrText" {
		return
	}
	code := ooxml.Scanner{Source: piece.XML}
	code.Child()
	if match := linkCode.FindStringSubmatch(code.Content()); match != nil {
		r.link = match[1]
	} else {
		r.manual("Make a cross-reference or other field of text that was inserted plain", r.node)
	}
}

func (d *deriver) noteText(note model.Node) string {
	if note == 0 {
		return ""
	}
	d.seen[note] = true
	var lines []string
	for n := range d.doc.Paragraphs(note) {
		lines = append(lines, d.doc.Text(n))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// reformat adds a span for kept text that is newly linked or formatted.
func (r *reading) reformat(piece model.Piece, length int) {
	span := Span{From: len(r.before), To: len(r.before) + length, Link: r.link}
	// Word gives a link its look.
	if change := ooxml.Child(piece.Properties(), "w:rPrChange"); length > 0 && r.link == "" && r.isNew(model.ReadRevision(change)) {
		span.Font = r.changedFont(ooxml.Child(change, "w:rPr"), piece.Properties())
	}
	if length == 0 || len(span.Font) == 0 && span.Link == "" {
		return
	}
	if last := len(r.spans) - 1; last >= 0 && r.spans[last].To == span.From && r.spans[last].Link == span.Link && equal(r.spans[last].Font, span.Font) {
		r.spans[last].To = span.To
		return
	}
	r.spans = append(r.spans, span)
}

func (r *reading) anchor(piece model.Piece) {
	id := ooxml.Attr(piece.XML, "w:id")
	if _, isNew := r.comments[id]; !isNew {
		return
	}
	if piece.Name == "w:commentRangeStart" {
		r.starts[id] = len(r.after)
	} else {
		r.place(id)
	}
}

func (r *reading) place(id string) {
	r.placed = append(r.placed, Comment{From: r.starts[id], To: len(r.after), Text: r.comments[id]})
	delete(r.comments, id)
	delete(r.starts, id)
}

// finishComments ends the comments that run on into the next paragraph. One that
// is on deleted text alone moves to the next word, so that accepting the
// deletion does not take the comment with it.
func (r *reading) finishComments() []Comment {
	for _, id := range slices.Sorted(maps.Keys(r.starts)) {
		r.place(id)
	}
	for i := range r.placed {
		c := &r.placed[i]
		if c.From < c.To {
			continue
		}
		for c.To < len(r.after) && (c.To == c.From || r.after[c.To] != ' ') {
			c.To++
		}
		for c.To == len(r.after) && c.From > 0 && (c.From == c.To || r.after[c.From-1] != ' ') {
			c.From--
		}
	}
	return r.placed
}
