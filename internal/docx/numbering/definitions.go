// Package numbering works out list markers as Word shows them. Parse reads a
// document's numbering and styles parts once; a Counter is then fed one story's
// paragraphs in order.
package numbering

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"

	"docket/internal/files"
)

// Levels is the number of levels that a list has.
const Levels = 9

// Definitions are a document's lists and the styles that join them. They do not
// change after Parse, so any number of counters may share them.
type Definitions struct {
	lists        map[string]*list // by w:numId
	styles       map[string]styleXML
	defaultStyle string
	language     string
}

// list is one w:num, with its overrides applied.
type list struct {
	// sequence names the abstract definition. Lists that share one share its count.
	sequence string
	levels   [Levels]level
}

type level struct {
	defined bool
	start   int
	// restarts says that the list's first paragraph at this level starts the
	// count again, instead of following other lists of the same sequence.
	restarts bool
	// restartAfter is the number of levels, from the top, that reset this one.
	restartAfter int
	format, text string
	style, lang  string
	legal        bool
}

type value struct {
	Val    string `xml:"val,attr"`
	Format string `xml:"format,attr"`
}

type levelXML struct {
	Index   string `xml:"ilvl,attr"`
	Start   value  `xml:"start"`
	Format  value  `xml:"numFmt"`
	Choice  value  `xml:"AlternateContent>Choice>numFmt"`
	Restart value  `xml:"lvlRestart"`
	Style   value  `xml:"pStyle"`
	Legal   *value `xml:"isLgl"`
	Text    value  `xml:"lvlText"`
	Lang    value  `xml:"rPr>lang"`
}

type abstractXML struct {
	ID      string     `xml:"abstractNumId,attr"`
	Defines value      `xml:"styleLink"`
	Uses    value      `xml:"numStyleLink"`
	Levels  []levelXML `xml:"lvl"`
}

type numXML struct {
	ID        string `xml:"numId,attr"`
	Abstract  value  `xml:"abstractNumId"`
	Overrides []struct {
		Index string    `xml:"ilvl,attr"`
		Start *value    `xml:"startOverride"`
		Level *levelXML `xml:"lvl"`
	} `xml:"lvlOverride"`
}

type numberingXML struct {
	Abstracts []abstractXML `xml:"abstractNum"`
	Nums      []numXML      `xml:"num"`
}

type styleXML struct {
	ID      string `xml:"styleId,attr"`
	Type    string `xml:"type,attr"`
	Default string `xml:"default,attr"`
	BasedOn value  `xml:"basedOn"`
	NumID   value  `xml:"pPr>numPr>numId"`
	Level   value  `xml:"pPr>numPr>ilvl"`
	Lang    value  `xml:"rPr>lang"`
}

// Parse reads the numbering and styles parts. Either may be empty.
func Parse(numberingPart, stylesPart []byte) (*Definitions, error) {
	d := &Definitions{lists: map[string]*list{}, styles: map[string]styleXML{}}
	var numbering numberingXML
	if err := decode(numberingPart, &numbering); err != nil {
		return nil, fmt.Errorf("reading the list definitions: %w", err)
	}
	if len(numbering.Nums) == 0 {
		return d, nil
	}
	if err := d.readStyles(stylesPart); err != nil {
		return nil, fmt.Errorf("reading the styles: %w", err)
	}
	index := indexAbstracts(numbering)
	for _, num := range numbering.Nums {
		if abstract := index.resolve(num.Abstract.Val, d.styles); abstract != nil {
			d.lists[num.ID] = newList(abstract, num)
		}
	}
	return d, nil
}

func decode(part []byte, into any) error {
	if len(part) == 0 {
		return nil
	}
	if bytes.IndexByte(part, 0) >= 0 {
		part = []byte(files.Text(part)) // UTF-16
	}
	decoder := xml.NewDecoder(bytes.NewReader(part))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder.Decode(into)
}

func (d *Definitions) readStyles(part []byte) error {
	var styles struct {
		Lang   value      `xml:"docDefaults>rPrDefault>rPr>lang"`
		Styles []styleXML `xml:"style"`
	}
	if err := decode(part, &styles); err != nil {
		return err
	}
	d.language = styles.Lang.Val
	for _, style := range styles.Styles {
		d.styles[style.ID] = style
		if style.Type == "paragraph" && style.Default != "" && on(style.Default) {
			d.defaultStyle = style.ID
		}
	}
	return nil
}

type abstractIndex struct {
	byID, byNum, byStyle map[string]*abstractXML
}

func indexAbstracts(numbering numberingXML) abstractIndex {
	index := abstractIndex{map[string]*abstractXML{}, map[string]*abstractXML{}, map[string]*abstractXML{}}
	for i := range numbering.Abstracts {
		abstract := &numbering.Abstracts[i]
		index.byID[abstract.ID], index.byStyle[abstract.Defines.Val] = abstract, abstract
	}
	for _, num := range numbering.Nums {
		index.byNum[num.ID] = index.byID[num.Abstract.Val]
	}
	return index
}

// resolve follows w:numStyleLink to the definition that holds the levels.
func (x abstractIndex) resolve(id string, styles map[string]styleXML) *abstractXML {
	abstract := x.byID[id]
	for hops := 0; abstract != nil && abstract.Uses.Val != "" && hops < maxHops; hops++ {
		name := abstract.Uses.Val
		next := cmp.Or(x.byStyle[name], x.byNum[styles[name].NumID.Val])
		if next == nil {
			break
		}
		abstract = next
	}
	return abstract
}

// maxHops bounds a walk along links between styles or lists, which may loop.
const maxHops = 32

func newList(abstract *abstractXML, num numXML) *list {
	l := &list{sequence: abstract.ID}
	for _, x := range abstract.Levels {
		if i, ok := levelIndex(x.Index); ok {
			l.levels[i] = newLevel(x, i)
		}
	}
	for _, override := range num.Overrides {
		i, ok := levelIndex(override.Index)
		if !ok {
			continue
		}
		if override.Level != nil {
			l.levels[i] = newLevel(*override.Level, i)
		}
		if override.Start != nil {
			l.levels[i].start, l.levels[i].restarts = integer(override.Start.Val, 0), true
		}
	}
	return l
}

func newLevel(x levelXML, index int) level {
	format := cmp.Or(x.Choice.Format, x.Choice.Val, x.Format.Format, x.Format.Val)
	return level{
		defined: true, start: integer(x.Start.Val, 0), restartAfter: integer(x.Restart.Val, index),
		format: format, text: x.Text.Val, style: x.Style.Val, lang: x.Lang.Val,
		legal: x.Legal != nil && on(x.Legal.Val),
	}
}

func levelIndex(s string) (int, bool) {
	i := integer(s, 0)
	return i, i >= 0 && i < Levels
}

func integer(s string, absent int) int {
	n, err := strconv.ParseInt(strings.TrimSpace(s), 10, 32)
	if err != nil {
		return absent
	}
	return int(n)
}

func on(s string) bool { return s != "0" && s != "false" && s != "off" }

// Paragraph is what decides a paragraph's marker: the w:val of its pStyle, numId
// and ilvl, and of its mark's w:lang. An empty string means that it has none.
type Paragraph struct {
	Style, NumID, Level, Lang string
}

// Resolve returns the list and level of a paragraph, whether it names them
// itself or has them from its style. ok is false when it is in no list.
func (d *Definitions) Resolve(p Paragraph) (numID string, level int, ok bool) {
	if len(d.lists) == 0 {
		return "", 0, false
	}
	numID, index := p.NumID, p.Level
	d.eachStyle(p.Style, func(style styleXML) { numID = cmp.Or(numID, style.NumID.Val) })
	l := d.lists[numID]
	if l == nil || numID == "0" {
		return "", 0, false
	}
	d.eachStyle(p.Style, func(style styleXML) { index = cmp.Or(index, style.Level.Val, l.levelOf(style.ID)) })
	level, ok = levelIndex(index)
	return numID, level, ok && l.levels[level].defined
}

// levelOf returns the level that is linked to a style, or "".
func (l *list) levelOf(style string) string {
	for i := range l.levels {
		if l.levels[i].style == style {
			return strconv.Itoa(i)
		}
	}
	return ""
}

// eachStyle visits a style and then those that it is based on.
func (d *Definitions) eachStyle(id string, visit func(styleXML)) {
	style, ok := d.styles[id]
	if !ok {
		style, ok = d.styles[d.defaultStyle]
	}
	for hops := 0; ok && style.ID != "" && hops < maxHops; hops++ {
		visit(style)
		style, ok = d.styles[style.BasedOn.Val]
	}
}

func (d *Definitions) languageOf(p Paragraph, l level) string {
	lang := cmp.Or(l.lang, p.Lang)
	d.eachStyle(p.Style, func(style styleXML) { lang = cmp.Or(lang, style.Lang.Val) })
	primary, _, _ := strings.Cut(cmp.Or(lang, d.language), "-")
	return strings.ToLower(primary)
}
