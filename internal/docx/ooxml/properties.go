package ooxml

import (
	"slices"
	"strings"
)

// order is the schema's sequence for the children of each kind of properties.
// Elements of later Word versions go where the * stands.
var order = map[string][]string{
	"w:rPr": strings.Fields(`ins del moveFrom moveTo rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline
		shadow emboss imprint noProof snapToGrid vanish webHidden color spacing w kern position sz szCs highlight u
		effect bdr shd fitText vertAlign rtl cs em lang eastAsianLayout specVanish oMath * rPrChange`),
	"w:pPr": strings.Fields(`pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers
		pBdr shd tabs suppressAutoHyphens kinsoku wordWrap overflowPunct topLinePunct autoSpaceDE autoSpaceDN bidi
		adjustRightInd snapToGrid spacing ind contextualSpacing mirrorIndents suppressOverlap jc textDirection
		textAlignment textboxTightWrap outlineLvl divId cnfStyle * rPr sectPr pPrChange`),
	"w:trPr": strings.Fields(`* ins del trPrChange`),
	"w:tcPr": strings.Fields(`cnfStyle tcW gridSpan hMerge vMerge tcBorders shd noWrap tcMar textDirection tcFitText
		vAlign hideMark headers * cellIns cellDel cellMerge tcPrChange`),
	"w:tblPr":   tableOrder,
	"w:tblPrEx": tableOrder,
	"w:sectPr": strings.Fields(`headerReference footerReference footnotePr endnotePr type pgSz pgMar paperSrc pgBorders lnNumType
		pgNumType cols formProt vAlign noEndnote titlePg textDirection bidi rtlGutter docGrid printerSettings * sectPrChange`),
	"w:style": strings.Fields(`* pPr rPr tblPr trPr tcPr tblStylePr`),
}

var tableOrder = strings.Fields(`tblStyle tblpPr tblOverlap bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing
	tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption tblDescription * tblPrChange tblPrExChange`)

// rank is the place of an element among the children of parent.
func rank(parent, element string) int {
	child := Name(element)
	if child == "mc:AlternateContent" { // it stands where its content would, such as an emoji's font
		child = Name(Content(Child(element, "mc:Fallback")))
	}
	if i := slices.Index(order[parent], strings.TrimPrefix(child, "w:")); i >= 0 {
		return i
	}
	return slices.Index(order[parent], "*")
}

// SetChild puts child into properties where the schema wants it, in place of
// any child of the same name. Empty properties become an element named parent.
func SetChild(properties, parent, child string) string {
	if properties == "" {
		return "<" + parent + ">" + child + "</" + parent + ">"
	}
	start, _, end := Split(properties)
	name := Name(child)
	place := rank(parent, child)
	var xml strings.Builder
	xml.WriteString(start)
	for other, element := range Children(properties) {
		if other == name || rank(parent, element) > place {
			xml.WriteString(child)
			child = ""
		}
		if other != name {
			xml.WriteString(element)
		}
	}
	return xml.String() + child + end
}

// Without returns properties less the named children, or "" if none is left.
func Without(properties string, names ...string) string {
	kept := Content(properties, names...)
	if kept == "" {
		return ""
	}
	start, _, end := Split(properties)
	return start + kept + end
}

// Content returns the children of an element, less the named ones.
func Content(element string, except ...string) string {
	var kept strings.Builder
	for name, child := range Children(element) {
		if !slices.Contains(except, name) {
			kept.WriteString(child)
		}
	}
	return kept.String()
}
