package officejs

import (
	"slices"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

// slot is a paragraph or table of the redline, in its container.
type slot struct {
	node model.Node
	// fresh says that it is to be inserted. Otherwise a paragraph has its index among the story's.
	fresh bool
	index int
}

// container reads the paragraphs and tables of a body, cell or note.
func (d *deriver) container(n model.Node) {
	var slots []slot
	var group []model.Node // new tables, and paragraphs whose marks are new and so were one with the next
	flush := func() {
		if slices.ContainsFunc(group, d.hasOldContent) { // only a damaged redline ends so
			slots, group = append(slots, d.original(group)...), nil
		}
		for _, p := range group {
			slots = append(slots, slot{node: p, fresh: true})
		}
		group = nil
	}
	for _, block := range d.doc.Members(n, "w:p", "w:tbl") {
		switch {
		case d.doc.Name(block) == "w:tbl" && !d.isNewTable(block):
			flush()
			d.table(block)
			slots = append(slots, slot{node: block})
		case d.doc.Name(block) == "w:tbl":
			group = append(group, block)
		case d.adds(d.doc.Paragraph(block).Marks()):
			if group = append(group, block); d.doc.Paragraph(block).MarkDeleted() {
				d.manual("Remove the paragraph mark before a new table", block)
			}
		default:
			slots, group = append(slots, d.original(append(group, block))...), nil
		}
	}
	flush()
	for i := 0; i < len(slots); i++ {
		if from := i; slots[i].fresh {
			for i < len(slots) && slots[i].fresh {
				i++
			}
			d.insertion(slots, from, i)
		}
	}
}

func (d *deriver) hasOldContent(n model.Node) bool {
	return d.doc.Name(n) == "w:p" && slices.ContainsFunc(d.doc.Paragraph(n).Pieces, func(p model.Piece) bool { return p.IsContent() && !d.isNew(p.Insertion()) })
}

// original reads the paragraphs that one of the sent document has become. The
// first that has any of its content stands for it, and the rest are inserted.
// So a paragraph that was split loses its tail, which comes back as a new one.
func (d *deriver) original(group []model.Node) []slot {
	host := slices.IndexFunc(group, d.hasOldContent)
	if host < 0 {
		host = len(group) - 1
	}
	index := len(d.texts())
	slots := make([]slot, len(group))
	for i, n := range group {
		slots[i] = slot{node: n, fresh: i != host, index: index}
	}
	d.paragraph(group[host], slices.DeleteFunc(slices.Clone(group[host+1:]), func(n model.Node) bool { return d.doc.Name(n) != "w:p" }))
	return slots
}

// insertion anchors slots[from:to] on the neighbour that the first is most like,
// since a new paragraph inherits its anchor's formatting.
func (d *deriver) insertion(slots []slot, from, to int) {
	isParagraph := func(i int) bool { return i >= 0 && i < len(slots) && d.doc.Name(slots[i].node) == "w:p" }
	alike := func(i int) bool {
		return isParagraph(i) && isParagraph(from) && d.format(d.formatting(slots[i].node), slots[from].node) == nil
	}
	anchor, where := from-1, "After"
	if !isParagraph(anchor) || alike(to) && !alike(anchor) {
		anchor, where = to, "Before"
	}
	if !isParagraph(anchor) {
		d.manual("Insert text or a table between two tables", slots[from].node)
		return
	}
	nodes := make([]model.Node, to-from)
	for i := range nodes {
		nodes[i] = slots[from+i].node
	}
	d.edit(Edit{
		Kind: Insert, Paragraph: slots[anchor].index, Where: where, Label: d.doc.Number(nodes[0]).Marker,
		Blocks: d.blocks(nodes, slots[anchor].node),
	})
}

// formatting is paragraph n, or a plain one for 0.
func (d *deriver) formatting(n model.Node) *model.Paragraph {
	if n == 0 {
		return new(model.Paragraph)
	}
	return d.doc.Paragraph(n)
}

// blocks describes new paragraphs and tables. Each paragraph inherits from the
// one before it, and the first from like, which may be 0.
func (d *deriver) blocks(nodes []model.Node, like model.Node) []Block {
	var blocks []Block
	for _, n := range nodes {
		if d.doc.Name(n) == "w:p" {
			blocks, like = append(blocks, d.newParagraph(n, like)), n
			continue
		}
		style := ooxml.Val(d.doc.Properties(n), "w:tblStyle")
		blocks = append(blocks, Block{Rows: d.newRows(d.doc.Members(n, "w:tr"), 0), Style: d.tableStyle(style)})
	}
	return blocks
}

// newRows describes new rows, whose cells inherit from those of the row like.
func (d *deriver) newRows(nodes []model.Node, like model.Node) []Row {
	var rows []Row
	var models []model.Node
	if like != 0 {
		models = d.doc.Members(like, "w:tc")
	}
	for _, n := range nodes {
		var row Row
		for i, cell := range d.doc.Members(n, "w:tc") {
			var first model.Node
			if i < len(models) {
				first = d.doc.Child(models[i], "w:p")
			}
			if d.doc.Child(cell, "w:tbl") != 0 {
				d.manual("Insert a table inside a new cell", cell)
			}
			row = append(row, d.blocks(d.doc.Members(cell, "w:p"), first))
		}
		if len(row) != len(models) && like != 0 || len(rows) > 0 && len(row) != len(rows[0]) {
			d.manual("Merge or split the cells of a new row", n)
		}
		rows = append(rows, row)
	}
	return rows
}

// oldRow is a row that was sent, and the first and last of its paragraphs.
type oldRow struct {
	node        model.Node
	first, last int
}

func (d *deriver) isNewTable(n model.Node) bool {
	rows := d.doc.Members(n, "w:tr")
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row model.Node) bool { return !d.adds(d.doc.Marks(row)) })
}

// table reads one that was sent.
func (d *deriver) table(n model.Node) {
	var added []model.Node
	var last *oldRow
	insert := func(anchor *oldRow, where string) {
		if len(added) > 0 {
			d.rowEdit(Edit{Kind: InsertRows, Where: where, Rows: d.newRows(added, anchor.node)}, anchor)
		}
		added = nil
	}
	for _, row := range d.doc.Members(n, "w:tr") {
		if d.adds(d.doc.Marks(row)) {
			added = append(added, row)
			continue
		}
		read := d.row(row)
		if last == nil || len(added) > 0 && d.likeness(added[0], row) > d.likeness(added[0], last.node) {
			insert(read, "Before")
		}
		insert(last, "After")
		last = read
	}
	insert(last, "After")
}

// likeness rates a row as the model for a new one: it should have as many cells, and not be the heading.
func (d *deriver) likeness(added, row model.Node) (score int) {
	if len(d.doc.Members(added, "w:tc")) == len(d.doc.Members(row, "w:tc")) {
		score += 2
	}
	if d.doc.Members(d.doc.Holder(row), "w:tr")[0] != row {
		score++
	}
	return score
}

func (d *deriver) row(n model.Node) *oldRow {
	row, edits, manual := &oldRow{node: n, first: len(d.texts())}, len(d.plan.Edits), len(d.plan.Manual)
	for _, cell := range d.doc.Members(n, "w:tc") {
		switch marks, before := d.doc.Marks(cell), len(d.plan.Edits); {
		case d.adds(marks):
			d.manual("Insert a column, which Word cannot track", d.doc.Holder(n))
		case d.removes(marks):
			d.container(cell)
			d.plan.Edits = d.plan.Edits[:before]
			d.manual("Delete a column, which Word cannot track", d.doc.Holder(n))
		default:
			d.container(cell)
		}
	}
	row.last = len(d.texts()) - 1
	if d.removes(d.doc.Marks(n)) {
		deletion := Edit{Kind: DeleteRow}
		for _, covered := range d.plan.Edits[edits:] {
			for _, comment := range covered.Comments {
				deletion.Comments = append(deletion.Comments, Comment{Text: comment.Text})
			}
		}
		d.plan.Edits, d.plan.Manual = d.plan.Edits[:edits], d.plan.Manual[:manual]
		d.rowEdit(deletion, row)
	}
	return row
}

// rowEdit reaches a row through its first paragraph, which must not be in a nested table.
func (d *deriver) rowEdit(e Edit, row *oldRow) {
	for first := range d.doc.Paragraphs(row.node) {
		if d.doc.Ancestor(first, "w:tr") == row.node && row.last >= row.first {
			e.Paragraph, e.Through = row.first, row.last
			d.edit(e)
			return
		}
		break
	}
	d.manual("Insert or delete a row that starts with a nested table", row.node)
}
