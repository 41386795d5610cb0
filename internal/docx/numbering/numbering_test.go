package numbering

import (
	"fmt"
	"strings"
	"testing"
)

func lvl(index int, format, text, more string) string {
	return fmt.Sprintf(`<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val="%s"/>%s<w:lvlText w:val="%s"/></w:lvl>`, index, format, more, text)
}

func num(id, abstract int, overrides string) string {
	return fmt.Sprintf(`<w:num w:numId="%d"><w:abstractNumId w:val="%d"/>%s</w:num>`, id, abstract, overrides)
}

func definitions() *Definitions {
	numbering := `<w:numbering xmlns:w="w"><w:abstractNum w:abstractNumId="0"><w:styleLink w:val="Clauses"/>` +
		lvl(0, "decimal", "%1.", `<w:pStyle w:val="H1"/>`) + lvl(1, "decimal", "%1.%2", `<w:pStyle w:val="H2"/>`) +
		lvl(2, "lowerLetter", "(%3)", "") + lvl(3, "lowerRoman", "(%4)", "") + `</w:abstractNum>` +
		`<w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Clauses"/></w:abstractNum>` +
		`<w:abstractNum w:abstractNumId="2">` + lvl(0, "upperRoman", "Article %1", "") +
		lvl(1, "decimalZero", "Section %1.%2", "<w:isLgl/>") + lvl(2, "decimal", "%3)", `<w:lvlRestart w:val="0"/>`) +
		lvl(3, "bullet", "\uf0b7", "") + `</w:abstractNum>` +
		`<w:abstractNum w:abstractNumId="3"><w:numStyleLink w:val="Loop"/><w:styleLink w:val="Loop"/></w:abstractNum>` +
		num(1, 0, "") + num(2, 0, "") + num(3, 0, `<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>`) +
		num(4, 1, "") + num(5, 2, "") + num(6, 0, `<w:lvlOverride w:ilvl="0">`+lvl(0, "upperLetter", "%1", "")+`</w:lvlOverride>`) +
		num(7, 3, "") + `</w:numbering>`
	styles := `<w:styles xmlns:w="w">
		<w:style w:styleId="H1"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
		<w:style w:styleId="H2"><w:basedOn w:val="H1"/></w:style>
		<w:style w:styleId="Child"><w:basedOn w:val="H2"/></w:style>
		<w:style w:styleId="Off"><w:basedOn w:val="H1"/><w:pPr><w:numPr><w:numId w:val="0"/></w:numPr></w:pPr></w:style>
		<w:style w:styleId="Self"><w:basedOn w:val="Self"/></w:style></w:styles>`
	return Parse(numbering, styles)
}

// count numbers paragraphs written as a style or as numId/level.
func count(d *Definitions, paragraphs string) []Number {
	last, started := map[int]Number{}, map[Item]bool{}
	var numbers []Number
	for _, spec := range strings.Fields(paragraphs) {
		p := Paragraph{Style: spec}
		if id, level, ok := strings.Cut(spec, "/"); ok {
			p = Paragraph{NumID: id, Level: level}
		}
		var n Number
		if item, ok := d.Item(p); ok {
			n = item.After(last[item.Sequence()], item.Restarts() && !started[item])
			last[item.Sequence()], started[item] = n, true
		}
		numbers = append(numbers, n)
	}
	return numbers
}

func TestMarkers(t *testing.T) {
	d := definitions()
	for _, c := range []struct{ name, paragraphs, want string }{
		{"levels reset", "1/0 1/1 1/2 1/2 1/1 1/2 1/0 1/1", "1.|1.1|(a)|(b)|1.2|(a)|2.|2.1"},
		{"lists of one definition share a count", "1/0 2/0 1/0", "1.|2.|3."},
		{"a start override applies on first use only", "1/0 3/0 3/0 1/0 3/0", "1.|7.|8.|9.|10."},
		{"an overridden level keeps counting", "1/0 6/0 1/0", "1.|B|3."},
		{"styles", "H1 H2 Child Off Self H1", "1.|1.1|1.2|||2."},
		{"a list style", "1/0 4/0 4/1", "1.|2.|2.1"},
		{"a skipped level counts", "1/0 1/2 1/1", "1.|(a)|1.2"},
		{"legal numbering", "5/0 5/0 5/1", "Article I|Article II|Section 2.01"},
		{"a level that never restarts", "5/0 5/2 5/0 5/2 5/3", "Article I|1)|Article II|2)|•"},
		{"no such list or level", "0/0 99/0 1/8 1/12 1/-1 7/0", "|||||"},
	} {
		var got []string
		for _, n := range count(d, c.paragraphs) {
			got = append(got, n.Marker)
		}
		if got := strings.Join(got, "|"); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestReferenceForms(t *testing.T) {
	n := count(definitions(), "1/0 1/1 1/2 1/3 1/2 1/1 1/0 1/2")
	target := n[3]
	got := []string{n[0].Short(), n[0].Full(), target.Short(), target.Full(), target.Relative(n[2]),
		target.Relative(n[4]), target.Relative(n[5]), target.Relative(Number{}), n[1].Relative(n[5]), Number{}.Full()}
	if got, want := strings.Join(got, "|"), "1|1|(i)|1.1(a)(i)|(i)|(a)(i)|1.1(a)(i)|1.1(a)(i)|1.1|"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		format, lang string
		want         map[int]string
	}{
		{"lowerLetter", "", map[int]string{1: "a", 26: "z", 27: "aa", 54: "bbb", 781: "a", 1 << 30: "1073741824"}},
		{"upperRoman", "", map[int]string{4: "IV", 1994: "MCMXCIV", -1: "-1"}},
		{"0001, 0002, 0003, ...", "", map[int]string{12: "0012"}},
		{"ordinal", "en", map[int]string{0: "0th", 1: "1st", 12: "12th", 23: "23rd", 111: "111th"}},
		{"ordinal", "fr", map[int]string{1: "1er", 2: "2e"}},
		{"cardinalText", "en", map[int]string{21: "Twenty-one", 1105: "One thousand one hundred five"}},
		{"ordinalText", "en", map[int]string{12: "Twelfth", 20: "Twentieth", 101: "One hundred first"}},
		{"cardinalText", "fr", map[int]string{71: "Soixante et onze", 80: "Quatre-vingts", 91: "Quatre-vingt-onze", 200: "Deux cents"}},
		{"ordinalText", "fr", map[int]string{1: "Premier", 3: "Troisième", 4: "Quatrième", 21: "Vingt et unième"}},
		{"ordinalText", "de", map[int]string{1: "Erste", 8: "Achte", 21: "Einundzwanzigste"}},
		{"ordinalText", "ru", map[int]string{8: "Восьмой", 23: "Двадцать третий", 50: "Пятидесятый", 2000: "Двухтысячный"}},
		{"chineseCounting", "", map[int]string{10: "十", 21: "二十一", 101: "一○一"}},
		{"chineseCountingThousand", "", map[int]string{11: "十一", 110: "一百一十", 1001: "一千〇一"}},
		{"japaneseCounting", "", map[int]string{110: "百十"}},
		{"decimalEnclosedCircle", "", map[int]string{20: "⑳", 21: "21"}},
		{"hebrew1", "", map[int]string{11: "יא", 15: "טו"}},
		{"unheardOf", "", map[int]string{3: "3"}},
	} {
		for n, want := range c.want {
			if got := format(n, c.format, c.lang); got != want {
				t.Errorf("%d as %s %s: got %s, want %s", n, c.format, c.lang, got, want)
			}
		}
	}
}
