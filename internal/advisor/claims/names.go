package claims

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// planPhrase is a capitalised word that a sentence calls a plan: "the Platinum plan", "plan GOLD".
	planPhrase = regexp.MustCompile(`(\p{Lu}[\pL\pN_]+)[*"”'’` + "`" + `]* (?:[Pp]lan|[Tt]ier|[Ee]dition|[Aa]dd-on)\b|\b(?:[Pp]lan|[Tt]ier)(?: is| called| named)?:? [*"“'‘` + "`" + `]*(\p{Lu}[\pL\pN_]+)`)
	// identifier is written as pricings write their names: in capitals, or in camel case.
	identifier  = regexp.MustCompile(`\b(?:[A-Z][A-Z0-9_]{3,}|[a-z]{2,}(?:[A-Z][a-z0-9]+)+)\b`)
	capitalised = regexp.MustCompile(`\b[A-Z][A-Za-z]+\b`)
	namePart    = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pN+|\pL+`)
	// costLink is all that may stand between a plan and an amount for the amount to be that plan's cost.
	costLink = regexp.MustCompile(`(?i)(?:[\s*"”'’` + "`" + `:(|=–—-]|\b(?:plan|tier|is|are|costs?|at|for|only|just|would|will|be|comes|to|priced|alone)\b)*$`)

	// tiers are the names that a model reaches for when it makes a plan up.
	tiers = strings.Fields(`free basic starter standard essential essentials lite plus pro professional premium business team teams
		growth scale advanced ultimate ultra elite enterprise unlimited bronze silver gold platinum diamond`)
	// plainWords may stand before "plan" in a heading, or be stressed in capitals, and name none.
	plainWords = strings.Fields(`the this that a an any each every no which what your our their its one another either neither cheapest dearest best
		recommended optimal base current same other alternative next paid monthly annual yearly pricing subscription expensive
		note total warning important only cost price plan plans none yaml json saas`)
)

func fold(name string) string {
	return strings.ToLower(strings.Join(namePart.FindAllString(name, -1), ""))
}

// isKnown reports whether a word is a real name, or a word of one.
func (c *checker) isKnown(word string) bool {
	stem := func(text string) string { return strings.TrimSuffix(fold(text), "s") }
	return slices.Contains(plainWords, fold(word)) || slices.ContainsFunc(c.Known, func(name string) bool {
		return stem(name) == stem(word) || slices.ContainsFunc(namePart.FindAllString(name, -1), func(part string) bool { return stem(part) == stem(word) })
	})
}

// names looks for plans and add-ons that no pricing has. To say that there is no such plan is fine.
func (c *checker) names(sentence string) {
	priced := len(AmountsIn(sentence)) > 0
	if Negative(sentence) && !priced || len(c.Known) == 0 {
		return
	}
	var suspects []string
	opening := strings.TrimLeft(sentence, " \t-*#>|")
	for _, match := range planPhrase.FindAllStringSubmatch(sentence, -1) {
		// Any word has a capital at the start of a sentence.
		if word := match[1] + match[2]; !strings.HasPrefix(opening, word) || word == strings.ToUpper(word) || slices.Contains(tiers, fold(word)) {
			suspects = append(suspects, word)
		}
	}
	for _, word := range identifier.FindAllString(link.ReplaceAllString(sentence, ""), -1) {
		if !strings.Contains(c.vocabulary, strings.ToLower(word)) && (priced || word != strings.ToUpper(word)) {
			suspects = append(suspects, word)
		}
	}
	for _, at := range capitalised.FindAllStringIndex(sentence, -1) {
		word, rest := sentence[at[0]:at[1]], sentence[at[1]:]
		if slices.Contains(tiers, strings.ToLower(word)) && (word == strings.ToUpper(word) || startsWithCost(rest)) {
			suspects = append(suspects, word)
		}
	}
	for _, word := range suspects {
		if !c.isKnown(word) {
			c.fault("no pricing has a plan or add-on called %q", word)
		}
	}
}

func startsWithCost(text string) bool {
	amounts := AmountsIn(text)
	return len(amounts) > 0 && costLink.ReplaceAllString(text[:amounts[0].start], "") == ""
}

// planBefore returns the plan that an amount is given as the cost of, from the words before it.
func (c *checker) planBefore(before string) string {
	const reach = 120
	trimmed := costLink.ReplaceAllString(before[max(0, len(before)-reach):], "")
	parts, longest := namePart.FindAllString(trimmed, -1), ""
	if len(parts) == 0 || !strings.HasSuffix(trimmed, parts[len(parts)-1]) {
		return ""
	}
	for i := len(parts) - 1; i >= max(0, len(parts)-4); i-- {
		// "for your team is" names no plan.
		if parts[i] == strings.ToLower(parts[i]) {
			continue
		}
		for _, plan := range c.PlanNames {
			if fold(plan) == fold(strings.Join(parts[i:], " ")) {
				longest = plan
			}
		}
	}
	return longest
}
