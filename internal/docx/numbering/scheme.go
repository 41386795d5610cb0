package numbering

// Scheme returns how one level of the number's list counts: its w:numFmt and its
// w:lvlText. value is the level's count at this number, or where it starts if it is deeper.
func (n Number) Scheme(level int) (format, text string, value int) {
	l := n.list.levels[level]
	if level > n.Level {
		return l.format, l.text, l.start
	}
	return l.format, l.text, n.values[level]
}
