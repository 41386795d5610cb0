package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Facts is a set of dates and numbers, however each was spelled.
type Facts map[string]bool

const (
	months     = "jan feb mar apr may jun jul aug sep oct nov dec"
	monthName  = `((?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)\.?`
	dayNumber  = `(\d{1,2})(?:st|nd|rd|th)?`
	spaces     = `[\s\x{a0}]+`
	amountText = `(\d[\d,]*\d|\d)(\.\d+)?(?:[\s\x{a0}]*(thousand|million|billion|k|mm|m|bn|b)\b)?`
)

var (
	// Each date form comes with the positions of its year, month and day.
	dateForms = []struct {
		pattern          *regexp.Regexp
		year, month, day int
	}{
		{regexp.MustCompile(`(?i)\b` + monthName + spaces + dayNumber + `,?` + spaces + `(\d{4})`), 3, 1, 2},
		{regexp.MustCompile(`(?i)\b` + dayNumber + spaces + `(?:day of )?` + monthName + `,?` + spaces + `(\d{4})`), 3, 2, 1},
		{regexp.MustCompile(`\b(\d{4})-(\d\d)-(\d\d)`), 1, 2, 3},
		{regexp.MustCompile(`\b(\d\d?)/(\d\d?)/(\d{4})`), 3, 1, 2},
	}
	anyAmount   = regexp.MustCompile(`(?i)` + amountText)
	moneyAmount = regexp.MustCompile(`(?i)[$€£]` + amountText)
	multipliers = map[string]float64{"": 1, "thousand": 1e3, "k": 1e3, "million": 1e6, "mm": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9, "b": 1e9}
)

// Add takes in the dates and numbers of a text.
func (f Facts) Add(text string) {
	scan(text, anyAmount, func(key, _ string) { f[key] = true })
}

// Lacks returns the dates and sums of money in text that the set does not have.
func (f Facts) Lacks(text string) []string {
	var absent []string
	scan(text, moneyAmount, func(key, spelled string) {
		if !f[key] {
			absent = appendNew(absent, spelled)
		}
	})
	return absent
}

func scan(text string, amounts *regexp.Regexp, found func(key, spelled string)) {
	for _, form := range dateForms {
		for _, m := range form.pattern.FindAllStringSubmatch(text, -1) {
			day, _ := strconv.Atoi(m[form.day]) // the pattern admits only digits
			found(fmt.Sprintf("%s-%d-%d", m[form.year], monthNumber(m[form.month]), day), m[0])
		}
	}
	for _, m := range amounts.FindAllStringSubmatch(text, -1) {
		if n, err := strconv.ParseFloat(strings.ReplaceAll(m[1], ",", "")+m[2], 64); err == nil {
			found(fmt.Sprintf("%.2f", n*multipliers[strings.ToLower(m[3])]), m[0])
		}
	}
}

func monthNumber(month string) int {
	if n, err := strconv.Atoi(month); err == nil {
		return n
	}
	return 1 + slices.Index(strings.Fields(months), strings.ToLower(month[:3]))
}
