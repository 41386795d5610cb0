package ooxml

import (
	"maps"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// The namespaces that the engine reads or writes.
const (
	Main                = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
	StrictMain          = "http://purl.oclc.org/ooxml/wordprocessingml/main"
	Relationships       = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	StrictRelationships = "http://purl.oclc.org/ooxml/officeDocument/relationships"
	Compatibility       = "http://schemas.openxmlformats.org/markup-compatibility/2006"
	Word2010            = "http://schemas.microsoft.com/office/word/2010/wordml"
	Word2012            = "http://schemas.microsoft.com/office/word/2012/wordml"
)

// Declaration starts a new part.
const Declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\r\n"

var prefixes = map[string]string{
	Main: "w", StrictMain: "w", Relationships: "r", StrictRelationships: "r",
	Compatibility: "mc", Word2010: "w14", Word2012: "w15",
	"http://schemas.openxmlformats.org/officeDocument/2006/math": "m",
}

// usualPrefixes rewrites a part whose writer chose its own prefix for
// WordprocessingML, as generic XML libraries do. The old declarations stay,
// since mc:Ignorable may name them.
func usualPrefixes(source string) string {
	if !rebinds(source, Main) && !rebinds(source, StrictMain) {
		return source
	}
	root := Parse(source)
	used := map[string]string{}
	rename(root, map[string]string{}, used)
	for _, prefix := range slices.Sorted(maps.Keys(used)) {
		root.CreateAttr("xmlns:"+prefix, used[prefix])
	}
	return Declaration + String(root)
}

// rebinds reports whether uri is bound to any prefix but w.
func rebinds(source, uri string) bool {
	for {
		i := strings.Index(source, uri)
		if i < 0 {
			return false
		}
		before := source[max(0, i-40):i]
		if at := strings.LastIndex(before, "xmlns"); at >= 0 && strings.TrimRight(before[at:], `="' `) != "xmlns:w" {
			return true
		}
		source = source[i+len(uri):]
	}
}

func rename(el *etree.Element, scope, used map[string]string) {
	for _, a := range el.Attr {
		if a.Space == "xmlns" || a.FullKey() == "xmlns" {
			scope = maps.Clone(scope)
			scope[strings.TrimPrefix(a.FullKey()[len("xmlns"):], ":")] = a.Value
		}
	}
	usual := func(space *string) {
		if prefix, known := prefixes[scope[*space]]; known {
			used[prefix], *space = scope[*space], prefix
		}
	}
	usual(&el.Space)
	for i := range el.Attr {
		if el.Attr[i].Space != "" {
			usual(&el.Attr[i].Space)
		}
	}
	for _, child := range el.ChildElements() {
		rename(child, scope, used)
	}
}
