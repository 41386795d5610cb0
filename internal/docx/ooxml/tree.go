package ooxml

import (
	"strings"

	"github.com/beevik/etree"
)

// Parse builds the tree of the first element in well-formed XML, or returns nil
// if there is none. Prefixes need not be declared.
func Parse(xml string) *etree.Element {
	s := Scanner{Source: xml}
	if !s.Child() {
		return nil
	}
	return parseElement(&s)
}

func parseElement(s *Scanner) *etree.Element {
	el := etree.NewElement(s.Name)
	for name, value := range Attrs(s.Raw()) {
		el.CreateAttr(name, value)
	}
	if s.Token == Empty {
		return el
	}
	for s.Next() && s.Token != End {
		switch s.Token {
		case Start, Empty:
			el.AddChild(parseElement(s))
		case Text:
			el.CreateText(characters(s.Raw()))
		}
	}
	return el
}

// String writes an element as XML.
func String(el *etree.Element) string {
	var xml strings.Builder
	el.WriteTo(&xml, &etree.WriteSettings{CanonicalText: true, CanonicalAttrVal: true})
	return xml.String()
}
