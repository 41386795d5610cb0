package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
)

// inline writes the content of paragraphs with tags for what is not plain text.
type inline struct {
	doc *model.Document
	// settled picks the revisions to show as if accepted. It may be nil.
	settled revisions.Selector
	// names gives the id of the change that each revision is part of.
	names map[string]string
	// links gives the URL of each of the story's relationships.
	links map[string]string
	// changesOnly leaves out every tag but those of tracked changes.
	changesOnly bool
	// unstyled leaves out emphasis, whose tags would come between words that a search looks for.
	unstyled bool
}

// tag is an element of the view, such as `ins id=4 by="Ann"`.
type tag struct{ name, attrs string }

func (t tag) start() string { return "<" + t.name + t.attrs + ">" }
func (t tag) end() string   { return "</" + t.name + ">" }

func (v inline) isSettled(r *model.Revision) bool {
	return r != nil && v.settled != nil && v.settled(r)
}

var revisionTags = map[string]string{
	"w:ins": "ins", "w:cellIns": "ins", "w:del": "del", "w:cellDel": "del", "w:moveFrom": "del moved", "w:moveTo": "ins moved",
	"w:rPrChange": "reformatted", "w:pPrChange": "reformatted",
}

func (v inline) revisionTag(r *model.Revision) tag {
	name, moved, _ := strings.Cut(revisionTags[r.Name], " ")
	return tag{name, strings.TrimRight(fmt.Sprintf(" id=%s by=%q %s", cmp.Or(v.names[r.ID], r.ID), r.Author, moved), " ")}
}

func (v inline) paragraph(p *model.Paragraph) string {
	var w tagWriter
	fields := p.Fields()
	var run *model.Run
	var emphasis []tag
	for i, piece := range p.Pieces {
		text := piece.Text
		if !v.changesOnly {
			text = cmp.Or(strings.ReplaceAll(text, "\n", "<br>"), ObjectLabel(piece))
		}
		if text == "" || v.isSettled(piece.Deletion()) {
			continue
		}
		tags := v.changeTags(piece)
		if !v.changesOnly {
			if piece.Run != run && !v.unstyled {
				run, emphasis = piece.Run, v.emphasis(piece.Properties())
			}
			tags = append(tags, v.linkTags(piece, i, fields)...)
			if piece.Text != "" {
				tags = append(tags, emphasis...)
			}
		}
		w.write(text, tags)
	}
	for _, mark := range p.Marks() {
		if !v.isSettled(mark) {
			w.write("¶", []tag{v.revisionTag(mark)})
		} else if mark.Removes() {
			w.write(" [runs on into the next paragraph]", nil)
		}
	}
	if change := model.ReadRevision(ooxml.Child(p.Properties, "w:pPrChange")); change != nil && !v.isSettled(change) && !v.changesOnly {
		w.write("¶", []tag{v.revisionTag(change)})
	}
	w.write("", nil)
	return w.String()
}

func (v inline) changeTags(piece model.Piece) []tag {
	var tags []tag
	for _, r := range piece.Revisions() {
		if !v.isSettled(r) && (r.Name != "w:rPrChange" || !v.changesOnly) {
			tags = append(tags, v.revisionTag(r))
		}
	}
	return tags
}

func (v inline) linkTags(piece model.Piece, i int, fields []model.Field) []tag {
	if url := linkOf(piece, i, fields, v.links); url != "" {
		return []tag{{"a", fmt.Sprintf(" href=%q", url)}}
	}
	if slices.ContainsFunc(fields, func(f model.Field) bool { return f.From <= i && i < f.To && f.Kind() == "REF" }) {
		return []tag{{name: "ref"}}
	}
	return nil
}

// linkOf is the URL that the i-th piece of a paragraph links to, or "".
func linkOf(piece model.Piece, i int, fields []model.Field, links map[string]string) string {
	if link := piece.Within("w:hyperlink"); link != nil {
		return links[ooxml.Attr(link.Start, "r:id")]
	}
	for _, f := range fields {
		if f.From <= i && i < f.To && f.Kind() == "HYPERLINK" {
			if words := strings.Fields(f.Code); len(words) > 1 && words[1][0] != '\\' {
				return strings.Trim(words[1], `"`)
			}
		}
	}
	return ""
}

var emphases = []struct{ property, tag string }{{"w:vanish", "hidden"}, {"w:b", "b"}, {"w:i", "i"}, {"w:u", "u"}, {"w:strike", "s"}}

// emphasis leaves out what comes from the paragraph's style, which marks no words from others.
func (v inline) emphasis(properties string) []tag {
	var tags []tag
	for _, e := range emphases {
		if properties != "" && ooxml.On(v.doc.Styles().RunProperty(properties, "", e.property)) {
			tags = append(tags, tag{name: e.tag})
		}
	}
	return tags
}

// ObjectLabel stands in the text for a piece that is not text, and is "" for one that cannot be seen.
func ObjectLabel(piece model.Piece) string {
	switch piece.Name {
	case "w:footnoteReference":
		return "[^" + ooxml.Attr(piece.XML, "w:id") + "]"
	case "w:endnoteReference":
		return "[^e" + ooxml.Attr(piece.XML, "w:id") + "]"
	case "w:drawing", "w:pict", "w:object", "mc:AlternateContent":
		if piece.Text != "" { // an emoji
			return ""
		}
		if len(model.Boxes(piece.XML)) > 0 {
			return "[text box]"
		}
		return "[image]"
	case "m:oMath", "m:oMathPara":
		return "[equation: " + textOf(piece.XML, "m:t") + "]"
	case "w:ruby":
		return "[ruby: " + textOf(ooxml.Child(piece.XML, "w:rubyBase"), "w:t", "w:delText") + "]"
	case "w:ptab":
		return "[tab]"
	case "w:sym":
		return "[symbol]"
	case "w:fldChar":
		if box := ooxml.Child(piece.XML, "w:ffData", "w:checkBox"); ooxml.On(cmp.Or(ooxml.Child(box, "w:checked"), ooxml.Child(box, "w:default"))) {
			return "[checked]"
		} else if box != "" {
			return "[unchecked]"
		}
	}
	return ""
}

func textOf(xml string, names ...string) string {
	var text strings.Builder
	for s := (ooxml.Scanner{Source: xml}); s.Next(); {
		if s.Token == ooxml.Start && slices.Contains(names, s.Name) {
			text.WriteString(s.Content())
		}
	}
	return text.String()
}

// tagWriter opens and closes tags as the text that it is given needs.
type tagWriter struct {
	strings.Builder
	open []tag
	// spaces wait for the next text, so that a space between two bold words neither
	// breaks the tag nor gets one of its own.
	spaces string
}

func (w *tagWriter) write(text string, tags []tag) {
	tracked := func(t tag) bool { return strings.HasPrefix(t.attrs, " id=") }
	if text != "" && strings.Trim(text, " \t") == "" && !slices.ContainsFunc(tags, tracked) && !slices.ContainsFunc(w.open, tracked) {
		w.spaces += text
		return
	}
	shared := 0
	for shared < min(len(tags), len(w.open)) && tags[shared] == w.open[shared] {
		shared++
	}
	for _, t := range slices.Backward(w.open[shared:]) {
		w.WriteString(t.end())
	}
	w.WriteString(w.spaces)
	for _, t := range tags[shared:] {
		w.WriteString(t.start())
	}
	w.WriteString(text)
	w.open, w.spaces = tags, ""
}
