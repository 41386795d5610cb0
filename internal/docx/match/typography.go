package match

import (
	"strings"
	"unicode"
)

// Typography is how a text writes its quotation marks and apostrophes.
type Typography struct {
	// Each is how many more are curly than straight.
	double, single int
}

// Count takes a text's quotation marks into account.
func (t *Typography) Count(text string) {
	t.double += 2*strings.Count(text, "”") - strings.Count(text, `"`)
	t.single += strings.Count(text, "’") - strings.Count(text, "'")
}

// Or is t, with other deciding what t has no example of.
func (t Typography) Or(other Typography) Typography {
	if t.double == 0 {
		t.double = other.double
	}
	if t.single == 0 {
		t.single = other.single
	}
	return t
}

// Apply writes the quotation marks of new text in this way. previous is the
// character that will come before it, or 0.
func (t Typography) Apply(text string, previous rune) string {
	t = t.Or(Typography{t.single, t.double})
	return strings.Map(func(r rune) rune {
		opens := previous == 0 || unicode.IsSpace(previous) || strings.ContainsRune("([{<‘“–—/", previous)
		switch {
		case r == '"' && t.double > 0:
			r = choose(opens, '“', '”')
		case r == '\'' && t.single > 0:
			r = choose(opens, '‘', '’')
		case (r == '“' || r == '”') && t.double < 0:
			r = '"'
		case (r == '‘' || r == '’') && t.single < 0:
			r = '\''
		}
		previous = r
		return r
	}, text)
}

func choose(opens bool, opening, closing rune) rune {
	if opens {
		return opening
	}
	return closing
}
