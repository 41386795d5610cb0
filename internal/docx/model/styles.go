package model

import (
	"cmp"
	"strconv"
	"strings"

	"docket/internal/docx/ooxml"
)

// Style is one entry of the styles part.
type Style struct {
	ID, Name string
	// Type is paragraph, character, table or numbering.
	Type    string
	BasedOn string
	// Paragraph and Run are the style's own w:pPr and w:rPr.
	Paragraph, Run string
}

// Styles are a document's styles.
type Styles struct {
	All []Style
	// Default is the id of the style of a paragraph that names none.
	Default string
	byID    map[string]int
}

func parseStyles(xml string) *Styles {
	styles := &Styles{byID: map[string]int{}}
	for name, element := range ooxml.Children(xml) {
		if name != "w:style" {
			continue
		}
		id := ooxml.Attr(element, "w:styleId")
		style := Style{
			ID: id, Name: cmp.Or(ooxml.Val(element, "w:name"), id), Type: cmp.Or(ooxml.Attr(element, "w:type"), "paragraph"),
			BasedOn: ooxml.Val(element, "w:basedOn"), Paragraph: ooxml.Child(element, "w:pPr"), Run: ooxml.Child(element, "w:rPr"),
		}
		if isDefault, _ := strconv.ParseBool(ooxml.Attr(element, "w:default")); isDefault && style.Type == "paragraph" {
			styles.Default = id
		}
		styles.byID[id], styles.All = len(styles.All), append(styles.All, style)
	}
	return styles
}

// ByID finds a style by its id.
func (s *Styles) ByID(id string) (Style, bool) {
	if i, ok := s.byID[id]; ok {
		return s.All[i], true
	}
	return Style{}, false
}

// ByName finds a style of a type by its name or id, whatever the case and spacing.
func (s *Styles) ByName(styleType, name string) (Style, bool) {
	fold := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }
	for _, field := range []func(Style) string{func(s Style) string { return s.Name }, func(s Style) string { return s.ID }} {
		for _, style := range s.All {
			if style.Type == styleType && fold(field(style)) == fold(name) {
				return style, true
			}
		}
	}
	return Style{}, false
}

// Name is the name that Word shows for a paragraph's style id, which may be "".
func (s *Styles) Name(id string) string {
	style, _ := s.ByID(cmp.Or(id, s.Default))
	name := cmp.Or(style.Name, id, "Normal")
	if strings.HasPrefix(name, "heading ") { // Word stores its own in lower case
		return "H" + name[1:]
	}
	return name
}

// inherited is the first thing that find finds in a style or those that it is based on.
func (s *Styles) inherited(id string, find func(Style) string) string {
	for range 32 { // a damaged file may have a cycle
		style, ok := s.ByID(id)
		if !ok {
			break
		}
		if found := find(style); found != "" {
			return found
		}
		id = style.BasedOn
	}
	return ""
}

// ParagraphProperty is a child of w:pPr, such as "w:jc", that a paragraph has itself or from its style.
func (s *Styles) ParagraphProperty(p *Paragraph, name string) string {
	if own := ooxml.Child(p.Properties, name); own != "" {
		return own
	}
	return s.inherited(cmp.Or(p.Style(), s.Default), func(style Style) string { return ooxml.Child(style.Paragraph, name) })
}

// RunProperty is a child of w:rPr, such as "w:b", that a run has itself, from its
// character style, or from the paragraph style given, which may be "".
func (s *Styles) RunProperty(properties, paragraphStyle, name string) string {
	if own := ooxml.Child(properties, name); own != "" {
		return own
	}
	find := func(style Style) string { return ooxml.Child(style.Run, name) }
	return cmp.Or(s.inherited(ooxml.Val(properties, "w:rStyle"), find), s.inherited(paragraphStyle, find))
}

// HeadingLevel is a paragraph's level in the outline, from 1, or 0 for body text.
func (s *Styles) HeadingLevel(p *Paragraph) int {
	if level, err := strconv.Atoi(ooxml.Attr(s.ParagraphProperty(p, "w:outlineLvl"), "w:val")); err == nil {
		return max(level+1, 0) % 10
	}
	name := s.Name(p.Style())
	if level, err := strconv.Atoi(strings.TrimPrefix(name, "Heading ")); err == nil && level > 0 && level < 10 && strings.HasPrefix(name, "H") {
		return level
	}
	return 0
}
