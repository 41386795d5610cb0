package numbering

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Counter numbers the paragraphs of one story.
type Counter struct {
	definitions *Definitions
	sequences   map[string]*sequence
	started     map[listLevel]bool
}

// sequence is the running count of one abstract definition.
type sequence struct {
	values  [Levels]int
	counted [Levels]bool
}

type listLevel struct {
	list  *list
	level int
}

// NewCounter returns a counter that stands before a story's first paragraph.
func (d *Definitions) NewCounter() *Counter {
	return &Counter{definitions: d, sequences: map[string]*sequence{}, started: map[listLevel]bool{}}
}

// Number is a paragraph's place in a list. The zero Number is in none.
type Number struct {
	// Marker is what Word shows before the text, such as "2.1", "(a)" or "•".
	Marker string
	// NumID and Level are the paragraph's list and its level, from 0.
	NumID string
	Level int
	// Bullet says that the marker is a symbol, and counts nothing.
	Bullet bool

	list   *list
	values [Levels]int
	lang   string
}

// Next counts a paragraph and returns its number. Leave out paragraphs that the
// view does not have, such as those whose mark is deleted or moved away.
func (c *Counter) Next(p Paragraph) Number {
	numID, level, ok := c.definitions.Resolve(p)
	if !ok {
		return Number{}
	}
	l := c.definitions.lists[numID]
	n := Number{
		NumID: numID, Level: level, Bullet: l.levels[level].format == "bullet",
		list: l, values: c.advance(l, level), lang: c.definitions.languageOf(p, l.levels[level]),
	}
	n.Marker = n.label(level)
	return n
}

func (c *Counter) advance(l *list, level int) [Levels]int {
	s := c.sequences[l.sequence]
	if s == nil {
		s = &sequence{}
		c.sequences[l.sequence] = s
	}
	if first := (listLevel{l, level}); l.levels[level].restarts && !c.started[first] {
		c.started[first], s.counted[level] = true, false
	}
	s.values[level]++
	// A level that was skipped counts as used once: after "2.a.I" comes "2.b".
	for i := range level + 1 {
		if !s.counted[i] {
			s.values[i], s.counted[i] = l.levels[i].start, true
		}
	}
	for i := level + 1; i < Levels; i++ {
		if level < l.levels[i].restartAfter {
			s.counted[i] = false
		}
	}
	return s.values
}

// label fills in the text of a level at or above the number's own.
func (n Number) label(index int) string {
	l := n.list.levels[index]
	if l.format == "bullet" {
		return strings.Map(bullet, l.text)
	}
	var label strings.Builder
	for i := 0; i < len(l.text); i++ {
		shown, ok := placeholder(l.text, i)
		if !ok {
			label.WriteByte(l.text[i])
			continue
		}
		i++
		if shown > index {
			continue
		}
		name := n.list.levels[shown].format
		if l.legal && name != "decimalZero" && name != "none" {
			name = "decimal"
		}
		label.WriteString(format(n.values[shown], name, n.lang))
	}
	return strings.TrimSpace(label.String())
}

// placeholder reads "%1" to "%9" at text[i] as a level from 0.
func placeholder(text string, i int) (int, bool) {
	if text[i] != '%' || i+1 == len(text) || text[i+1] < '1' || text[i+1] > '9' {
		return 0, false
	}
	return int(text[i+1] - '1'), true
}

// bullet maps the private characters of Symbol and Wingdings to what they show.
func bullet(r rune) rune {
	switch r {
	case 0xF0A7, 0xF06E:
		return '▪'
	case 0xF0D8:
		return '➢'
	case 0xF0FC:
		return '✓'
	case 0xF076:
		return '❖'
	case 0xF02D:
		return '−'
	case 0xF06F, 0xF071, 0xF0A8:
		return '□'
	}
	if unicode.Is(unicode.Co, r) {
		return '•'
	}
	return r
}

// Short is the number as a REF \n field shows it: the marker without its
// trailing full stops.
func (n Number) Short() string { return strings.TrimRight(n.Marker, ".") }

// Full is the number as a REF \w field shows it, with the levels above it that
// the marker leaves out: "2.1(a)" for "(a)".
func (n Number) Full() string { return n.below(0) }

// Relative is the number as a REF \r field in the paragraph numbered from shows
// it: Full, less the leading levels that the two have in common.
func (n Number) Relative(from Number) string {
	common := 0
	if n.list != nil && from.list != nil && n.list.sequence == from.list.sequence {
		for common < n.Level && common <= from.Level && n.values[common] == from.values[common] {
			common++
		}
	}
	return n.below(common)
}

// below joins the labels that it takes to show every level from top down.
func (n Number) below(top int) string {
	if n.list == nil {
		return ""
	}
	joined := ""
	for i := n.Level; i >= top; i = n.list.levels[i].highestShown(i) - 1 {
		if i < n.Level && n.list.levels[i].format == "bullet" {
			continue
		}
		label := n.label(i)
		if next, _ := utf8.DecodeRuneInString(joined); !unicode.IsLetter(next) && !unicode.IsDigit(next) {
			label = strings.TrimRight(label, ".")
		}
		joined = label + joined
	}
	return joined
}

// highestShown is the topmost level whose count appears in this level's text.
func (l level) highestShown(own int) int {
	for i := range len(l.text) {
		if shown, ok := placeholder(l.text, i); ok {
			own = min(own, shown)
		}
	}
	return own
}
