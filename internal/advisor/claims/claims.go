// Package claims finds the amounts, numbers and plan names in an answer, and
// holds them against the evidence. It reads the words around them in English;
// an amount with a currency is checked in any language.
package claims

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Amount is a sum of money that an answer may state.
type Amount struct {
	Value    float64
	Currency string
	// Plans are those that it may be given as the cost of. With none, it is tied to no plan.
	Plans []string
	// Yearly and Difference amounts hold only in a sentence that speaks of a year, or that compares.
	Yearly, Difference bool
}

// ForYear is a monthly amount over twelve months.
func (a Amount) ForYear() Amount {
	a.Value, a.Yearly = 12*a.Value, true
	return a
}

// Evidence is what an answer may say.
type Evidence struct {
	Amounts     []Amount
	Percentages []float64
	// PlanNames are the names of the plans. Known are all the names of plans, add-ons and products.
	PlanNames, Known []string
	// Context is all that the model was shown, which supports a plain number and never an amount.
	Context string
	// Asked is the user's own text, whose amounts may be repeated.
	Asked string
}

// Quote takes the amounts in a text as evidence.
func (e *Evidence) Quote(text string) {
	if !strings.ContainsAny(text, "0123456789") {
		return
	}
	for _, n := range AmountsIn(text) {
		for _, value := range n.readings {
			for _, currency := range n.currencies {
				e.Amounts = append(e.Amounts, Amount{Value: value, Currency: currency})
			}
		}
	}
}

var (
	sentenceEnd = regexp.MustCompile(`[.!?]\s+|\n`)
	negation    = regexp.MustCompile(`(?i)\b(no|not|none|never|neither|nor|without|lacks?|cannot|unavailable)\b|n['’]t\b`)
	yearWords   = regexp.MustCompile(`(?i)year|annu|\byr\b|(12|twelve)[ -]months|jahr|año|anual|\ban\b.?$|par an|anno`)
	// comparingWords has the commonest of the nearby languages too.
	comparingWords = regexp.MustCompile(`(?i)\b(more|less|than|sav|differ|extra|addition|cheaper|dearer|higher|lower|above|below|under|over|increas|decreas|reduc|ris|rose|drop|gap|up|down|discount|spare|left|add|mehr|weniger|spar|más|menos|ahorr|plus|moins)|[+−]`)
	costBefore     = regexp.MustCompile(`(?i)\b(costs?|costing|priced?|pay|pays|paying|fee|charges?)\W+((is|of|at|only|just|about|around|you|would|will|be)\W+)*$`)
	costWords      = regexp.MustCompile(`(?i)\b(cost|pric|pay|cheap|expensive|bill|total)`)
	rateAfter      = regexp.MustCompile(`(?i)^[\s*]*((/|per |a |each )\s*(mo|year|yr|annum|user|seat)|monthly|yearly|annually)`)
	nounAfter      = regexp.MustCompile(`(?i)^\s*(×|x\b|times\b|months?\b|seats?\b|users?\b)`)
)

// Sentences splits a text at its full stops and line ends.
func Sentences(text string) []string { return sentenceEnd.Split(text, -1) }

// Negative reports whether a sentence denies something.
func Negative(sentence string) bool { return negation.MatchString(sentence) }

// Check returns a line for each thing in the answer that the evidence does not support.
func (e *Evidence) Check(answer string) []string {
	all := e.Context + "\n" + e.Asked
	c := checker{Evidence: e, shown: numerals(all), asked: AmountsIn(e.Asked), vocabulary: strings.ToLower(all)}
	heading := ""
	for line := range strings.Lines(answer) {
		// A row of a table or a list is read with the line that introduces it.
		if row := strings.TrimSpace(line); row != "" && (!strings.ContainsAny(row[:1], "|-*") || row[0] == '|' && !strings.Contains(heading, "|")) {
			heading = line
		}
		for _, sentence := range Sentences(line) {
			setting := sentence
			if heading != line {
				setting += " " + heading
			}
			for _, n := range NumbersIn(sentence) {
				c.number(n, sentence, setting)
			}
			c.names(sentence)
		}
	}
	return c.faults
}

type checker struct {
	*Evidence
	shown, asked []Number
	vocabulary   string
	faults       []string
}

func (c *checker) fault(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.faults, text) {
		c.faults = append(c.faults, text)
	}
}

// largestCount is the most that an answer may count to by itself, as in "3 plans" or "12 months".
const largestCount = 12

func (c *checker) number(n Number, sentence, setting string) {
	before, after := sentence[:n.start], sentence[n.end:]
	same := func(other Number) bool { return slices.ContainsFunc(other.readings, n.Is) }
	support, whole := c.support(n, setting), n.Is(math.Round(n.readings[0]))
	switch {
	case n.percent:
		// A rate such as 2.9 may be a limit's value, with the sign in its unit.
		quoted := func(other Number) bool { return same(other) && (other.percent || !whole) }
		rounded := func(p float64) bool {
			return n.Is(math.Round(p)) || n.Is(math.Round(10*p)/10) || n.Is(math.Round(100*p)/100)
		}
		if !slices.ContainsFunc(c.Percentages, rounded) && !slices.ContainsFunc(c.shown, quoted) {
			c.fault("%s is in no result and no pricing", n.Text)
		}
	case n.currencies != nil, costBefore.MatchString(before) && !nounAfter.MatchString(after), rateAfter.MatchString(after) && costWords.MatchString(sentence):
		plan := c.planBefore(before)
		switch {
		case slices.ContainsFunc(support, func(a Amount) bool {
			return plan == "" || a.Plans == nil || slices.ContainsFunc(a.Plans, func(p string) bool { return fold(p) == fold(plan) })
		}):
		case slices.ContainsFunc(c.asked, same) && (plan == "" || Negative(sentence)):
		case support != nil:
			c.fault("%s is not a cost of %s", n.Text, plan)
		default:
			c.fault("the amount %s is in no result and no pricing", n.Text)
		}
	case support == nil && !slices.ContainsFunc(c.shown, same) && (n.readings[0] > largestCount || !whole):
		c.fault("the number %s is in no result and no pricing", n.Text)
	}
}

// support returns the amounts that a number could be, given the words that it is set in.
func (c *checker) support(n Number, setting string) []Amount {
	var found []Amount
	yearly, comparing := yearWords.MatchString(setting), comparingWords.MatchString(setting)
	for _, a := range c.Amounts {
		if n.Is(a.Value) && (yearly || !a.Yearly) && (comparing || !a.Difference) &&
			(n.currencies == nil || a.Currency == "" || slices.Contains(n.currencies, a.Currency)) {
			found = append(found, a)
		}
	}
	return found
}
