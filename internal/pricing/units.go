package pricing

import (
	"regexp"
	"slices"
	"strings"
)

// Units are free text, so what they mean is read from their words.

var (
	wordPattern = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|/`)

	people = strings.Fields(`user seat member person people editor host agent license licence collaborator
		committer commiter developer employee teammate contributor creator admin author maker technician recruiter learner head
		usuario utilisateur utente benutzer nutzer gebruiker licencia lizenz`)
	// packWords make the people after them a group that one price covers, as a number does.
	packWords = strings.Fields("unlimited all any pack bundle")
	// headcountWords may stand beside one of people in the name of a limit on users.
	headcountWords = strings.Fields("use max maximum number num of no included limit team size total unlimited workspace allowed count cap")
	floorWords     = slices.Concat(headcountWords, []string{"min", "minimum", "required"})

	// paymentTerms say when a price is collected, and not what it is for.
	paymentTerms = regexp.MustCompile(`(?i)\b(billed|paid|invoiced|charged)\b.*`)

	// periods are keyed as words gives them, without a final s.
	periods = map[string]string{
		"month": "month", "monthly": "month", "mo": "month", "year": "year", "yearly": "year", "annual": "year", "annually": "year", "yr": "year", "annum": "year",
		"quarter": "quarter", "week": "week", "weekly": "week", "day": "day", "daily": "day", "hour": "hour", "hourly": "hour", "hr": "hour", "minute": "minute",
		"time": "purchase", "once": "purchase", "onetime": "purchase", "lifetime": "purchase", "forever": "purchase",
		"monat": "month", "moi": "month", "me": "month", "mese": "month", "maand": "month", "jahr": "year", "año": "year", "anno": "year", "jaar": "year",
	}
)

// words splits a name or a unit into lower-case singular words and slashes.
func words(text string) []string {
	found := wordPattern.FindAllString(text, -1)
	for i, word := range found {
		found[i] = strings.TrimSuffix(strings.ToLower(word), "s")
	}
	return found
}

func isPerson(word string) bool { return slices.Contains(people, word) }

// perPerson reports whether a unit is for each user, as "user/month" is and "500 users/month" is not.
func perPerson(unit string) bool {
	pack := false
	for _, word := range words(unit) {
		switch {
		case word == "/" || word == "per":
			pack = false
		case word != "1" && strings.Trim(word, "0123456789") == "" && word != "", slices.Contains(packWords, word):
			pack = true
		case isPerson(word) && !pack:
			return true
		}
	}
	return false
}

// isSeat reports whether an add-on is itself a seat, so that its quantity counts the people.
func (p *Pricing) isSeat(addOn *Offer) bool {
	for i := range addOn.Extensions {
		if unit := words(p.Limits[i].Unit); addOn.Scalable() && (p.Limits[i].CapsSeats || len(unit) > 0 && isPerson(unit[0])) {
			return true
		}
	}
	return false
}

// Interval is the stretch of time that a unit is for: a month in "user/month, billed annually".
func Interval(unit string) string {
	for _, text := range []string{paymentTerms.ReplaceAllString(unit, ""), unit} {
		for _, word := range slices.Backward(words(text)) {
			if period, ok := periods[word]; ok {
				return period
			}
		}
	}
	if unit == "" || perPerson(unit) {
		return ""
	}
	return "use"
}

// countsPeople reports whether a limit counts people, and its name has no other
// word than those allowed: usersLimit does, and activeUsersLimit does not.
func (a *Attribute) countsPeople(allowed []string) bool {
	name := words(a.Name)
	counted, _, _ := strings.Cut(a.Unit, "/")
	if counted == "" {
		counted = a.Name
	}
	other := func(word string) bool { return !isPerson(word) && !slices.Contains(allowed, word) }
	return a.ValueType == Numeric && !slices.ContainsFunc(name, other) && slices.ContainsFunc(words(counted), isPerson)
}
