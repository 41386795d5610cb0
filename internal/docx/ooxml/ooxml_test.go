package ooxml

import "testing"

func TestStringHelpers(t *testing.T) {
	const run = `<w:rPr><w:b/><w:rPrChange w:author='a > "b"'><w:rPr><w:i/></w:rPr></w:rPrChange></w:rPr>`
	for i, c := range [][2]string{
		{Child(run, "w:i"), ""},
		{Child(run, "w:rPrChange", "w:rPr", "w:i"), "<w:i/>"},
		{Attr(Child(run, "w:rPrChange"), "w:author"), `a > "b"`},
		{Attr(`<a x:id="1" id = "&#x41;&amp;amp;"/>`, "id"), "A&amp;"},
		{SetAttr(`<a b="1" c="2">x</a>`, "b", "<"), `<a b="&lt;" c="2">x</a>`},
		{SetAttr(`<a b="1"/>`, "b", ""), `<a/>`},
		{Append("<a />", "<b/>"), "<a ><b/></a>"},
		{Without(run, "w:b", "w:rPrChange"), ""},
		{SetChild("<w:rPr><w:b/><w14:glow/><w:rPrChange/></w:rPr>", "w:rPr", "<w:u/>"), "<w:rPr><w:b/><w:u/><w14:glow/><w:rPrChange/></w:rPr>"},
		{SetChild("<w:trPr><w:ins/></w:trPr>", "w:trPr", "<w:tblHeader/>"), "<w:trPr><w:tblHeader/><w:ins/></w:trPr>"},
		{Tidy(`<w:pPr><w:jc/><w:ind w:left="793.0000001"/><w:pStyle w:val="1.1"/><w:jc w:val="both"/></w:pPr>`),
			`<w:pPr><w:pStyle w:val="1.1"/><w:ind w:left="793"/><w:jc w:val="both"/></w:pPr>`},
		{Tidy(`<w:tcPr><w:tcW w:w="10.5pt"/><w:noWrap w:val="true"/><w:hideMark w:val="0"/></w:tcPr>`), `<w:tcPr><w:tcW w:w="210"/><w:noWrap/></w:tcPr>`},
		{String(Parse("<a b='&#10;'>&lt;<![CDATA[&]]><c></c></a>")), `<a b="&#xA;">&lt;&amp;<c/></a>`},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d gives %s, not %s", i, c[0], c[1])
		}
	}
}
