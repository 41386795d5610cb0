package compare

import (
	"maps"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
)

func (r *reading) part(kind string) string {
	_, xml, _ := r.Part(kind) // the styles and lists were read when the file was opened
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
	styles := v.part("styles")
	for name, element := range ooxml.Children(styles) {
		if name == "w:style" && ooxml.Attr(element, "w:styleId") == id {
			element = ooxml.SetAttr(ooxml.SetAttr(element, "w:default", ""), "w:styleId", v.styleIDs[id])
			element = withDeclarations(v.definitions(element), styles)
			v.changePart("styles", func(xml string) string { return ooxml.Append(xml, element) })
			break
		}
	}
	return v.styleIDs[id]
}

func sameStyle(styles *model.Styles, style model.Style) (model.Style, bool) {
	if same, ok := styles.ByID(style.ID); ok && strings.EqualFold(same.Name, style.Name) {
		return same, true
	}
	return styles.ByName(style.Type, style.Name)
}

// changePart changes the result's styles or lists.
func (r *run) changePart(kind string, change func(xml string) string) {
	name, xml, err := r.result.EnsurePart(kind)
	if err == nil {
		err = r.result.SetPart(name, change(xml))
	}
	r.check(err)
}

// trackStyles tracks the changes to styles that the base and the version both have.
func (v *version) trackStyles() {
	old, now := v.base.part("styles"), v.part("styles")
	if old == now {
		return
	}
	if defaults := "w:docDefaults"; v.base.signature(ooxml.Child(old, defaults), "") != v.signature(ooxml.Child(now, defaults), "") {
		v.warn("%s has another default font or spacing, which Word cannot track", v.name)
	}
	changed := map[string][]*edit{}
	for _, style := range v.Styles().All {
		if theirs, ok := sameStyle(v.base.Styles(), style); ok && (style.Type == "paragraph" || style.Type == "character") {
			changed[theirs.ID] = v.styleEdits(theirs, style)
		}
	}
	maps.DeleteFunc(changed, func(_ string, edits []*edit) bool { return len(edits) == 0 })
	if len(changed) == 0 {
		return
	}
	v.changePart("styles", func(xml string) string {
		start, _, end := ooxml.Split(xml)
		var styles strings.Builder
		for _, element := range ooxml.Children(xml) {
			for _, e := range changed[ooxml.Attr(element, "w:styleId")] {
				name := string(e.target)
				element = withDeclarations(ooxml.SetChild(element, "w:style", v.reformat(name, ooxml.Child(element, name), []*edit{e})), now)
			}
			styles.WriteString(element)
		}
		return start + styles.String() + end
	})
}

func (v *version) styleEdits(old, now model.Style) []*edit {
	if v.base.Styles().Name(old.BasedOn) != v.Styles().Name(now.BasedOn) {
		v.warn("%s bases some styles on others than before, which Word cannot track", v.name)
	}
	var edits []*edit
	for _, t := range []target{paragraph, runs} {
		was, is := old.Paragraph, now.Paragraph
		if t == runs {
			was, is = old.Run, now.Run
		}
		e := &edit{version: v, target: t, properties: v.changes(was, is), inserter: v.formatterOf(is)}
		if len(e.properties) == 0 {
			continue
		}
		description := "style " + old.Name + ": " + describeFormat(e.properties)
		switch first := v.restyled[old.ID+string(t)]; first {
		case "":
			v.restyled[old.ID+string(t)], edits = description, append(edits, e)
			v.otherChanges = append(v.otherChanges, Change{Kind: "formatting", Place: Place{Story: "styles"}, Author: e.inserter.author, After: description})
		case description:
		default:
			v.warn("a change of %s's (%s) was left out, since another version changes that style too (%s)", v.name, description, first)
		}
	}
	return edits
}
