package compose

import (
	_ "embed"
	"strings"

	"docket/internal/docx/ooxml"
)

//go:embed parts/styles.xml
var ownStyles string

// styleSheet finds styles by name, since their ids vary with Word's language,
// and adds Docket's own where a template has none of that name.
type styleSheet struct {
	byName  map[string]string // the template's ids, by lower-case name
	taken   map[string]bool
	chosen  map[string]string // by Docket's id
	missing strings.Builder
}

// standIns are the names of a template's styles that serve for Docket's own.
var standIns = map[string]string{"RuledTable": "table grid"}

func (s *styleSheet) read(part string) {
	s.byName, s.taken, s.chosen = map[string]string{}, map[string]bool{}, map[string]string{}
	for name, style := range ooxml.Children(part) {
		if id := ooxml.Attr(style, "w:styleId"); name == "w:style" {
			s.byName[strings.ToLower(ooxml.Val(style, "w:name"))], s.taken[id] = id, true
		}
	}
}

// style returns the document's id for one of Docket's styles.
func (w *writer) style(id string) string {
	s := &w.styles
	if chosen, ok := s.chosen[id]; ok || id == "" {
		return chosen
	}
	own := ""
	for _, style := range ooxml.Children(ownStyles) {
		if ooxml.Attr(style, "w:styleId") == id {
			own = style
		}
	}
	for _, name := range []string{strings.ToLower(ooxml.Val(own, "w:name")), standIns[id]} {
		if theirs := s.byName[name]; name != "" && theirs != "" {
			s.chosen[id] = theirs
			return theirs
		}
	}
	for s.chosen[id] = id; s.taken[s.chosen[id]]; {
		s.chosen[id] += "1"
	}
	for _, link := range []string{"basedOn", "next"} {
		if other := ooxml.Val(own, "w:"+link); other != "" {
			own = strings.Replace(own, value(link, other), value(link, w.style(other)), 1)
		}
	}
	s.missing.WriteString(ooxml.SetAttr(own, "w:styleId", s.chosen[id]))
	return s.chosen[id]
}
