package officejs

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

func equal(a, b Properties) bool { return maps.Equal(a, b) }

// plainFont has each property of a font that can be turned off, turned off.
var plainFont = Properties{
	"bold": false, "italic": false, "strikeThrough": false, "superscript": false, "subscript": false,
	"underline": "None", "highlightColor": nil,
}

var (
	underlines = map[string]string{"double": "Double", "thick": "Thick", "dotted": "Dotted", "dash": "DashLine", "wave": "Wave", "words": "Word"}
	// fontElements are the children of w:rPr that Word.Font covers, or that no reader sees.
	fontElements = strings.Fields("w:b w:bCs w:i w:iCs w:strike w:vertAlign w:u w:highlight w:color w:sz w:szCs w:rFonts w:rStyle w:lang w:noProof w:rPrChange")
)

// font lists what a run has that plain text has not. find looks up a child of its w:rPr.
func font(find func(name string) string) Properties {
	value := func(name string) string { return ooxml.Attr(find(name), "w:val") }
	f := Properties{}
	set := func(name string, value any, has bool) {
		if has {
			f[name] = value
		}
	}
	set("bold", true, ooxml.On(find("w:b")))
	set("italic", true, ooxml.On(find("w:i")))
	set("strikeThrough", true, ooxml.On(find("w:strike")))
	set(value("w:vertAlign"), true, strings.HasSuffix(value("w:vertAlign"), "script"))
	set("underline", cmp.Or(underlines[value("w:u")], "Single"), ooxml.On(find("w:u")))
	set("highlightColor", value("w:highlight"), ooxml.On(find("w:highlight")))
	set("color", "#"+value("w:color"), len(value("w:color")) == 6)
	halfPoints, err := strconv.ParseFloat(value("w:sz"), 64)
	set("size", halfPoints/2, err == nil && halfPoints > 0 && halfPoints < 4000)
	name := ooxml.Attr(find("w:rFonts"), "w:ascii")
	set("name", name, name != "")
	return f
}

// fontOf takes in the character style, and the paragraph's if one is given.
func (d *deriver) fontOf(properties, paragraphStyle string) Properties {
	return font(func(name string) string { return d.doc.Styles().RunProperty(properties, paragraphStyle, name) })
}

func (r *reading) style() string {
	return cmp.Or(r.doc.Paragraph(r.node).Style(), r.doc.Styles().Default)
}

// inherit notes the direct formatting in a paragraph, any of which Word may give to new text.
func (r *reading) inherit(p *model.Paragraph) {
	maps.Copy(r.inherited, r.fontOf(ooxml.Child(p.Properties, "w:rPr"), ""))
	for _, piece := range p.Pieces {
		if piece.Text != "" {
			maps.Copy(r.inherited, r.fontOf(piece.Properties(), ""))
			maps.Copy(r.inherited, r.fontOf(ooxml.Child(piece.Properties(), "w:rPrChange", "w:rPr"), ""))
		}
	}
}

// newFont sets only what new text could inherit or needs, and leaves the rest to the styles.
func (r *reading) newFont(piece model.Piece) Properties {
	wanted, f := r.fontOf(piece.Properties(), r.style()), Properties{}
	for name := range r.inherited {
		if value, ok := orPlain(wanted, name); ok {
			f[name] = value
		}
	}
	return f
}

func orPlain(f Properties, name string) (any, bool) {
	if value, ok := f[name]; ok {
		return value, true
	}
	value, ok := plainFont[name]
	return value, ok
}

func (r *reading) changedFont(was, now string) Properties {
	before, after, changed := r.fontOf(was, r.style()), r.fontOf(now, r.style()), Properties{}
	complete := ooxml.Content(was, fontElements...) == ooxml.Content(now, fontElements...)
	for name := range joined(before, after) {
		value, known := orPlain(after, name)
		if complete = complete && known; known && value != before[name] {
			changed[name] = value
		}
	}
	if !complete {
		r.manual("Change formatting that Office.js cannot set", r.node)
	}
	return changed
}

func joined(a, b Properties) Properties {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

// formerly is a paragraph with the properties that it was sent with.
func (d *deriver) formerly(p *model.Paragraph) *model.Paragraph {
	if change := ooxml.Child(p.Properties, "w:pPrChange"); d.isNew(model.ReadRevision(change)) {
		return &model.Paragraph{Properties: ooxml.Child(change, "w:pPr")}
	}
	return p
}

var (
	alignments = map[string]string{"center": "Centered", "right": "Right", "end": "Right", "both": "Justified", "distribute": "Justified"}
	// builtIn are styles that Word has in every document and language.
	builtIn = regexp.MustCompile(`^(Normal|Heading [1-9]|Title|Subtitle|Quote|Caption|List Paragraph|Table Grid)$`)
)

// layout lists a paragraph's alignment, indents and spacing, in points. find looks up a child of its w:pPr.
func layout(find func(name string) string) Properties {
	l := Properties{}
	if jc := find("w:jc"); jc != "" {
		l["alignment"] = cmp.Or(alignments[ooxml.Attr(jc, "w:val")], "Left")
	}
	for _, m := range []struct {
		element, attribute, name string
		sign                     float64
	}{
		{"w:ind", "w:left", "leftIndent", 1}, {"w:ind", "w:start", "leftIndent", 1}, {"w:ind", "w:right", "rightIndent", 1}, {"w:ind", "w:end", "rightIndent", 1},
		{"w:ind", "w:firstLine", "firstLineIndent", 1}, {"w:ind", "w:hanging", "firstLineIndent", -1},
		{"w:spacing", "w:before", "spaceBefore", 1}, {"w:spacing", "w:after", "spaceAfter", 1}, {"w:spacing", "w:line", "lineSpacing", 1},
	} {
		if length := ooxml.Attr(find(m.element), m.attribute); length != "" {
			l[m.name] = m.sign * float64(ooxml.Twips(length)) / 20
		}
	}
	return l
}

var plainLayout = Properties{"alignment": "Left", "lineSpacing": 12.0}

// format is how paragraph n differs from was, or nil if it does not.
func (d *deriver) format(was *model.Paragraph, n model.Node) *Format {
	now, styles := d.doc.Paragraph(n), d.doc.Styles()
	if was.Properties == now.Properties {
		return nil
	}
	f := &Format{Layout: Properties{}}
	if name := styles.Name(now.Style()); name != styles.Name(was.Style()) {
		f.Style = d.namedStyle("paragraph", name, n)
	}
	if list := d.listOf(now); f.Style != nil || list.ID != d.listOf(was).ID || list.Level != d.listOf(was).Level {
		f.List = d.numbered(list, n)
	}
	direct := func(p *model.Paragraph) Properties {
		return layout(func(name string) string { return ooxml.Child(p.Properties, name) })
	}
	before, after := direct(was), direct(now)
	styled := layout(func(name string) string {
		return styles.ParagraphProperty(&model.Paragraph{Properties: "<w:pPr>" + ooxml.Child(now.Properties, "w:pStyle") + "</w:pPr>"}, name)
	})
	for name := range joined(before, after) {
		switch value, isDirect := after[name]; {
		case isDirect && (value != before[name] || f.List != nil):
			f.Layout[name] = value
		case !isDirect && f.Style == nil && (f.List == nil || f.List.ID == "" || !strings.HasSuffix(name, "Indent")):
			f.Layout[name] = cmp.Or(styled[name], plainLayout[name], any(0.0))
		}
	}
	if f.Style == nil && f.List == nil && len(f.Layout) == 0 {
		return nil
	}
	return f
}

func (d *deriver) namedStyle(kind, name string, n model.Node) Properties {
	if builtIn.MatchString(name) {
		return Properties{"styleBuiltIn": strings.ReplaceAll(name, " ", "")}
	}
	if _, known := d.sent.Styles().ByName(kind, name); known {
		return Properties{"style": name}
	}
	d.manual("Apply the style "+name+", which the document lacks", n)
	return nil
}

func (d *deriver) tableStyle(id string) Properties {
	if style, known := d.sent.Styles().ByID(id); known {
		return Properties{"style": style.Name}
	}
	return Properties{"styleBuiltIn": "TableGrid"}
}

func (d *deriver) listOf(p *model.Paragraph) *List {
	if id, level, listed := d.doc.Lists().Resolve(p.Numbering()); listed {
		return &List{ID: id, Level: level}
	}
	return new(List)
}

var markerNumbers = regexp.MustCompile(`\d+|\b[A-Za-z]\b|\b[ivxIVX]+\b`)

// numbered reads a list's numbering off a marker such as "2.1" or "(a)". The
// add-in uses it for the first item that it puts on a level of a new list.
func (d *deriver) numbered(list *List, n model.Node) *List {
	number := d.doc.Number(n)
	places := markerNumbers.FindAllStringIndex(number.Marker, -1)
	if number.Bullet {
		list.Numbering = "Bullet"
	}
	if number.Bullet || len(places) == 0 {
		return list
	}
	places, at := places[max(0, len(places)-list.Level-1):], 0
	for i, place := range places {
		if place[0] > at {
			list.Pattern = append(list.Pattern, number.Marker[at:place[0]])
		}
		list.Pattern, at = append(list.Pattern, list.Level-len(places)+1+i), place[1]
	}
	if at < len(number.Marker) {
		list.Pattern = append(list.Pattern, number.Marker[at:])
	}
	last := number.Marker[places[len(places)-1][0]:at]
	list.Start, _ = strconv.Atoi(last) // letters start at the first
	letterCase, kind := "Upper", "Letter"
	if last == strings.ToLower(last) {
		letterCase = "Lower"
	}
	if strings.Trim(last, "ivxIVX") == "" {
		kind = "Roman"
	}
	if list.Numbering = letterCase + kind; last[0] <= '9' {
		list.Numbering = "Arabic"
	}
	return list
}
