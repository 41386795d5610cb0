package compare

import (
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

func (r *reading) part(kind string) string {
	_, xml, _ := r.Part(kind) // one that cannot be read is as good as missing
	return xml
}

// style is the result's id for one of the version's styles, which is copied if it is new.
// Ids vary with Word's language, so styles are matched by name.
func (v *version) style(id string) string {
	if known, ok := v.styleIDs[id]; ok {
		return known
	}
	v.styleIDs[id] = id
	own, ok := v.Styles().ByID(id)
	if !ok {
		return id
	}
	if theirs, ok := sameStyle(v.result.Styles(), own); ok {
		v.styleIDs[id] = theirs.ID
		return theirs.ID
	}
	for taken := true; taken; {
		if _, taken = v.result.Styles().ByID(v.styleIDs[id]); taken {
			v.styleIDs[id] += "1"
		}
	}
	element := ooxml.SetAttr(ooxml.SetAttr(v.styleElement(id), "w:default", ""), "w:styleId", v.styleIDs[id])
	element = v.definitions(tidied(element))
	v.changePart("styles", func(xml string) string { return ooxml.Append(xml, element) })
	return v.styleIDs[id]
}

func (r *reading) styleElement(id string) string {
	for name, element := range ooxml.Children(r.part("styles")) {
		if name == "w:style" && ooxml.Attr(element, "w:styleId") == id {
			return element
		}
	}
	return ""
}

// tidied is a style or a list with its properties as the schema wants them, so
// that a copy does not bring along the faults of the program that wrote it.
func tidied(element string) string {
	switch ooxml.Name(element) {
	case "w:pPr", "w:rPr", "w:tblPr", "w:trPr", "w:tcPr":
		return ooxml.Tidy(element)
	case "w:style", "w:tblStylePr", "w:abstractNum", "w:num", "w:lvlOverride", "w:lvl":
		start, _, end := ooxml.Split(element)
		for _, child := range ooxml.Children(element) {
			start += tidied(child)
		}
		return start + end
	}
	return element
}

func sameStyle(styles *model.Styles, style model.Style) (model.Style, bool) {
	if same, ok := styles.ByID(style.ID); ok && strings.EqualFold(same.Name, style.Name) {
		return same, true
	}
	return styles.ByName(style.Type, style.Name)
}

// changePart changes the result's styles or lists, with markup from the versions'.
func (r *run) changePart(kind string, change func(xml string) string) {
	name, xml, err := r.result.EnsurePart(kind)
	if r.check(err); err != nil {
		return
	}
	xml = change(xml)
	for _, v := range r.versions {
		xml = withDeclarations(xml, v.part(kind))
	}
	r.check(r.result.SetPart(name, xml))
}
