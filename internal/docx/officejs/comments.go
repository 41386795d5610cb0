package officejs

import (
	"maps"
	"slices"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

// threads finds the new comments, and the replies to earlier ones.
func (d *deriver) threads() {
	earlier := d.sent.Comments()
	find := func(id string) int { return slices.IndexFunc(earlier, func(c model.Remark) bool { return c.ID == id }) }
	for _, comment := range d.doc.Comments() {
		switch was, parent := find(comment.ID), find(comment.Parent); {
		case was >= 0:
			if comment.Resolved && !earlier[was].Resolved && comment.Parent == "" {
				d.edit(Edit{Kind: kindResolve, Target: commentTarget(earlier, was)})
			}
		case parent >= 0:
			d.edit(Edit{Kind: kindReply, Target: commentTarget(earlier, parent), Text: comment.Text})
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

// placeComments returns the new comments that start or end in a paragraph, whose
// final text is after. One that runs on into the next paragraph ends with this.
func (d *deriver) placeComments(items []item, after []uint16) []Comment {
	var placed []Comment
	starts, at := map[string]int{}, 0
	place := func(id string) {
		placed = append(placed, onAWord(Comment{From: starts[id], To: at, Text: d.comments[id]}, after))
		delete(d.comments, id)
		delete(starts, id)
	}
	for _, it := range items {
		if it.fate != deleted {
			at += it.length()
		}
		if !it.isAnchor() {
			continue
		}
		switch id := ooxml.Attr(it.XML, "w:id"); {
		case !d.isUnplaced(id):
		case it.Name == "w:commentRangeStart":
			starts[id] = at
		default:
			place(id)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(starts)) {
		place(id)
	}
	return placed
}

func (d *deriver) isUnplaced(comment string) bool {
	_, unplaced := d.comments[comment]
	return unplaced
}

// onAWord moves a comment that is on deleted text alone to the next word, or else
// the last, so that accepting the deletion does not take the comment with it.
func onAWord(c Comment, text []uint16) Comment {
	if c.From < c.To {
		return c
	}
	for c.To < len(text) && (c.To == c.From || text[c.To] != ' ') {
		c.To++
	}
	for c.To == len(text) && c.From > 0 && (c.From == c.To || text[c.From-1] != ' ') {
		c.From--
	}
	return c
}
