package opc

import (
	"slices"
	"strings"
)

// cited are the kinds of link that exist only for the markup that names their id.
var cited = strings.Fields("image hyperlink header footer chart chartEx oleObject package control aFChunk video audio media hdphoto " +
	"diagramData diagramLayout diagramQuickStyle diagramColors")

// Prune removes the links of source that its markup no longer uses, and then
// every part that no link leads to, so that what was taken out of the text does
// not travel on inside the file.
func (p *Package) Prune(source string) error {
	xml, err := p.XML(source)
	if err != nil {
		return err
	}
	links, err := p.Relationships(source)
	if err != nil {
		return err
	}
	hasDiagram := strings.Contains(xml, ":relIds") // its drawing is named only from its data
	for _, link := range links {
		used := strings.Contains(xml, `"`+link.ID+`"`) || strings.Contains(xml, `'`+link.ID+`'`)
		if !used && slices.Contains(cited, link.Kind()) || link.Kind() == "diagramDrawing" && !hasDiagram {
			if err := p.Unrelate(source, link.ID); err != nil {
				return err
			}
		}
	}
	return p.dropUnreachable()
}

func (p *Package) dropUnreachable() error {
	reached := map[string]bool{key(contentTypes): true}
	for queue := []string{""}; len(queue) > 0; queue = queue[1:] {
		reached[key(relationshipsPart(queue[0]))] = true
		links, err := p.Relationships(queue[0])
		if err != nil {
			return err
		}
		for _, link := range links {
			if !link.External && !reached[key(link.Target)] {
				reached[key(link.Target)], queue = true, append(queue, link.Target)
			}
		}
	}
	for _, name := range p.Names() {
		if !reached[key(name)] {
			p.drop(name)
			if err := p.removeChildren(contentTypes, overrideOf(name)); err != nil {
				return err
			}
		}
	}
	return nil
}
