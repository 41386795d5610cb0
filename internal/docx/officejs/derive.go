package officejs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
)

// deriver reads a redline, in which only the marks that sent lacks are to be made.
type deriver struct {
	doc, sent *model.Document
	plan      *Plan
	// earlier holds the author and date of each change that sent already had.
	// Ids would not do: an edit that cuts a change in two gives half a new one.
	earlier map[[2]string]bool
	// comments are the new ones that have yet to be placed, by id.
	comments map[string]string
	// story is the one being read, and links its part's hyperlinks by id.
	story int
	links map[string]string
	// seen are the notes, headers and footers that have been read, or are covered by an edit.
	seen map[model.Node]bool
}

// Derive returns the edits that turn sent into redline, which must have been
// made from it.
func Derive(sent, redline *model.Document) *Plan {
	d := &deriver{
		doc: redline.Clone(), sent: sent, plan: newPlan(),
		earlier: map[[2]string]bool{}, comments: map[string]string{}, seen: map[model.Node]bool{},
	}
	for _, story := range sent.Stories() {
		eachRevision(sent.XML(story.Root), func(r *model.Revision) { d.earlier[[2]string{r.Author, r.Date}] = true })
	}
	d.dropPassingMarks()
	d.threads()
	eachStory(d.doc, d.isNew, d.readStory)
	d.leftovers()
	slices.SortStableFunc(d.plan.Edits, func(a, b Edit) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), a.Story-b.Story, a.Paragraph-b.Paragraph)
	})
	return d.plan
}

// dropPassingMarks joins paragraphs across a mark that was inserted and then
// deleted, which neither the sent document nor the final one has.
func (d *deriver) dropPassingMarks() {
	for _, n := range slices.Collect(d.doc.Paragraphs(0)) {
		p := d.doc.Paragraph(n)
		if marks := p.Marks(); !d.adds(marks) || !d.removes(marks) {
			continue
		}
		if next := d.doc.BlockAfter(n); d.doc.Name(next) == "w:p" {
			joined := d.doc.Paragraph(next).Copy()
			joined.Pieces = slices.Concat(p.Pieces, joined.Pieces)
			d.doc.Remove(n)
			d.doc.SetParagraph(next, joined)
		}
	}
}

func eachRevision(xml string, visit func(*model.Revision)) {
	if !revisions.Possible(xml) {
		return
	}
	for s := (ooxml.Scanner{Source: xml}); s.Next(); {
		if s.Token != ooxml.End && s.Name != "w:comment" && strings.Contains(s.Raw(), "w:author") {
			visit(model.ReadRevision(s.Raw()))
		}
	}
}

func (d *deriver) isNew(r *model.Revision) bool {
	return r != nil && !d.earlier[[2]string{r.Author, r.Date}]
}

// hasNew reports whether some XML has a new mark at any depth.
func (d *deriver) hasNew(xml string) (found bool) {
	eachRevision(xml, func(r *model.Revision) { found = found || d.isNew(r) })
	return found
}

func (d *deriver) adds(marks []*model.Revision) bool {
	return slices.ContainsFunc(marks, func(r *model.Revision) bool { return r.Adds() && d.isNew(r) })
}

func (d *deriver) removes(marks []*model.Revision) bool {
	return slices.ContainsFunc(marks, func(r *model.Revision) bool { return r.Removes() && d.isNew(r) })
}

var headerTypes = map[string]string{"default": "Primary", "first": "FirstPage", "even": "EvenPages"}

// eachStory visits the stories that Office.js can reach, each once. It leaves
// out a note whose reference is newly inserted or deleted.
func eachStory(doc *model.Document, isNew func(*model.Revision) bool, visit func(Story, model.Node)) {
	visit(Story{Kind: model.Body}, doc.Body())
	counts, visited := map[string]int{}, map[model.Node]bool{0: true}
	once := func(story Story, root model.Node) {
		if !visited[root] {
			visited[root] = true
			visit(story, root)
		}
	}
	for n := range doc.Walk(doc.Body()) {
		section := doc.Source(n)
		if doc.Name(n) == "w:p" {
			section = ooxml.Child(doc.Paragraph(n).Properties, "w:sectPr")
			for _, piece := range doc.Paragraph(n).Pieces {
				if kind := noteKind(piece); kind != "" && !isNew(piece.Insertion()) {
					if !isNew(piece.Deletion()) {
						once(Story{Kind: kind, Index: counts[kind]}, doc.Entry(kind, ooxml.Attr(piece.XML, "w:id")))
					}
					counts[kind]++
				}
			}
		}
		if !strings.HasPrefix(section, "<w:sectPr") {
			continue
		}
		for name, reference := range ooxml.Children(section) {
			if kind := strings.TrimSuffix(name[2:], "Reference"); kind == model.Header || kind == model.Footer {
				story := Story{Kind: kind, Index: counts["section"], Type: cmp.Or(headerTypes[ooxml.Attr(reference, "w:type")], "Primary")}
				once(story, rootOf(doc, targets(doc, doc.MainPart())[ooxml.Attr(reference, "r:id")]))
			}
		}
		counts["section"]++
	}
}

func noteKind(piece model.Piece) string {
	return map[string]string{"w:footnoteReference": model.Footnote, "w:endnoteReference": model.Endnote}[piece.Name]
}

func targets(doc *model.Document, part string) map[string]string {
	byID := map[string]string{}
	links, _ := doc.Package.Relationships(part) // they were read when the file was opened
	for _, link := range links {
		byID[link.ID] = link.Target
	}
	return byID
}

func rootOf(doc *model.Document, part string) model.Node {
	for _, story := range doc.Stories() {
		if strings.EqualFold(story.Part, part) {
			return story.Root
		}
	}
	return 0
}

// readStory keeps a story only if it is the body or has an edit.
func (d *deriver) readStory(story Story, root model.Node) {
	edits := len(d.plan.Edits)
	story.Texts = []string{}
	d.story, d.links, d.seen[root] = len(d.plan.Stories), targets(d.doc, d.doc.StoryOf(root).Part), true
	d.plan.Stories = append(d.plan.Stories, story)
	d.container(root)
	if d.story > 0 && len(d.plan.Edits) == edits {
		d.plan.Stories = d.plan.Stories[:d.story]
	}
}

func (d *deriver) texts() []string { return d.plan.Stories[d.story].Texts }

func (d *deriver) edit(e Edit) {
	e.Story, e.Through = d.story, max(e.Through, e.Paragraph)
	d.plan.Edits = append(d.plan.Edits, e)
}

// manual notes something that a person must do, at the first text in a node.
func (d *deriver) manual(what string, n model.Node) {
	for paragraph := range d.doc.Paragraphs(n) {
		if text := strings.TrimSpace(d.doc.Text(paragraph)); text != "" {
			what = fmt.Sprintf("%s, at “%.60s”", what, text)
			break
		}
	}
	if !slices.Contains(d.plan.Manual, what) {
		d.plan.Manual = append(d.plan.Manual, what)
	}
}

// leftovers reports the new marks and comments that no edit has covered.
func (d *deriver) leftovers() {
	for _, story := range d.doc.Stories() {
		for n := range d.doc.Walk(story.Root) {
			switch name := d.doc.Name(n); name {
			case "w:txbxContent", "w:hdr", "w:ftr", "w:footnote", "w:endnote":
				if !d.seen[n] && d.hasNew(d.doc.XML(n)) {
					d.manual("Change a "+cmp.Or(map[string]string{"w:txbxContent": "text box"}[name], story.Kind), n)
				}
			case "w:sectPr", "w:tblPr", "w:tblPrEx":
				if d.hasNew(d.doc.Source(n)) {
					d.manual("Change the page set-up or a table's formatting", d.doc.Parent(n))
				}
			}
		}
	}
	for _, comment := range d.doc.Comments() {
		if text, unplaced := d.comments[comment.ID]; unplaced {
			d.manual("Add the comment “"+text+"”", cmp.Or(comment.Paragraph, comment.Node))
		}
	}
}

// threads finds the new comments, and the replies to earlier ones.
func (d *deriver) threads() {
	earlier := d.sent.Comments()
	find := func(id string) int { return slices.IndexFunc(earlier, func(c model.Remark) bool { return c.ID == id }) }
	for _, comment := range d.doc.Comments() {
		switch was, parent := find(comment.ID), find(comment.Parent); {
		case was >= 0:
			if comment.Resolved && !earlier[was].Resolved && comment.Parent == "" {
				d.edit(Edit{Kind: Resolve, Target: commentTarget(earlier, was)})
			}
		case parent >= 0:
			d.edit(Edit{Kind: Reply, Target: commentTarget(earlier, parent), Text: comment.Text})
		default:
			d.comments[comment.ID] = comment.Text
		}
	}
}

func commentTarget(comments []model.Remark, i int) *Target {
	target := &Target{Author: comments[i].Author, Text: comments[i].Text}
	for j, other := range comments {
		if other.Parent == "" && other.Author == target.Author && other.Text == target.Text {
			target.count(j < i)
		}
	}
	return target
}

func (t *Target) count(before bool) {
	t.Among++
	if before {
		t.Nth++
	}
}
