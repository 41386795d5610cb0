package solve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"docket/internal/pricing"
	"docket/schemas"
)

// Optimal finds the best fully priced subscription of each plan, and names
// what else qualifies at a price on request. At the time limit it gives the
// best that it has, marked as not proven.
func (q *Question) Optimal(ctx context.Context) (schemas.OptimalResult, error) {
	result := schemas.OptimalResult{Unpriced: []string{}, PricingOutcome: q.outcome()}
	c := newClock(ctx)
	picks := q.bestOfEachPlan(c, q.requirements, q.aim())
	if c.err != nil && (len(picks) == 0 || !isLimit(c.err)) {
		return result, c.err
	}
	if result.Proven = c.err == nil; !result.Proven {
		result.Notes = append(result.Notes, "This is the best found, and is not proven the best: "+c.err.Error()+".")
	}
	items, err := q.items(ctx, picks, q.noLimit())
	if err != nil {
		return result, err
	}
	if result.Alternatives = items; len(items) > 0 {
		result.Optimal, result.Alternatives = &items[0], items[1:]
		result.Notes = append(result.Notes, q.unlikePlans(picks)...)
	}
	if err := q.addUnpriced(ctx, picks, &result); err != nil {
		return result, err
	}
	switch {
	case result.Optimal != nil:
	case len(result.Unpriced) == 0:
		err = q.explain(ctx, &result.PricingOutcome)
	default:
		result.Error = fmt.Sprintf("every subscription that qualifies has a price on request (%s), so none has a cost to compare; ask the vendor for a quote",
			strings.Join(result.Unpriced, ", "))
	}
	return result, err
}

// unlikePlans has a note if the plans that were ranked are not all paid for the same stretch of time.
func (q *Question) unlikePlans(picks []pick) []string {
	var plans []*pricing.Offer
	for _, p := range picks {
		if p.plan != pricing.NoPlan {
			plans = append(plans, &q.p.Plans[p.plan])
		}
	}
	if units := unlikeUnits(plans); units != "" {
		return []string{"The plans are ranked by their bare amounts, though their units differ: " + units + "."}
	}
	return nil
}

func isLimit(err error) bool { return errors.As(err, new(limitError)) }

func (q *Question) aim() aim {
	if q.maximize {
		return dearest
	}
	return cheapest
}

// bestOfEachPlan returns the best first. Every plan gets its quick search
// before any gets a long one.
func (q *Question) bestOfEachPlan(c *clock, requirements []requirement, aim aim) []pick {
	var searches []*search
	for _, plan := range q.p.Bases() {
		searches = append(searches, newSearch(q.problem(c, plan, requirements, priced), aim))
	}
	var picks []pick
	for _, s := range searches {
		if s.finish(); s.best != nil {
			picks = append(picks, *s.best)
		}
	}
	slices.SortFunc(picks, func(a, b pick) int {
		if a.beats(b, aim == dearest) {
			return -1
		}
		return 1
	})
	return picks
}

// solve is the answer to one problem, or nil when it has none.
func (pr *problem) solve(aim aim) *pick {
	s := newSearch(pr, aim)
	s.finish()
	return s.best
}

// addUnpriced looks at what has a price on request, which passes no price filter.
func (q *Question) addUnpriced(ctx context.Context, priced []pick, result *schemas.OptimalResult) error {
	if boundsPrice(q.requirements) {
		return nil
	}
	c, qualifies := newShortClock(ctx), newSet(len(q.p.AddOns))
	var quotes []pick
	for _, plan := range q.p.Bases() {
		if !slices.ContainsFunc(priced, func(p pick) bool { return p.plan == plan }) {
			quote := q.problem(c, plan, q.requirements, weighed).solve(cheapest)
			if quote == nil || q.isPriced(*quote) {
				continue
			}
			if quotes = append(quotes, *quote); plan != pricing.NoPlan && !q.p.Plans[plan].Price.Known {
				result.Unpriced = append(result.Unpriced, q.p.Plans[plan].Name)
			}
		}
		q.findUnpricedAddOns(q.problem(c, plan, q.requirements, costless), qualifies)
	}
	for a := range qualifies.all() {
		if !q.p.AddOns[a].Price.Known {
			result.Unpriced = append(result.Unpriced, q.p.AddOns[a].Name)
		}
	}
	if c.err != nil {
		if result.Optimal == nil && len(result.Unpriced) == 0 || !isLimit(c.err) {
			return c.err
		}
		result.Notes = append(result.Notes, "More may qualify at a price on request: "+c.err.Error()+".")
	}
	var err error
	result.UnpricedItems, err = q.items(ctx, quotes, q.noLimit())
	return err
}

// findUnpricedAddOns adds to qualifies a solution for each add-on with a price on request that has one.
func (q *Question) findUnpricedAddOns(pr *problem, qualifies set) {
	clauses := len(pr.clauses)
	for a, addOn := range q.p.AddOns {
		if addOn.Price.Known || qualifies.has(a) || pr.barred.has(a) || pr.err != nil {
			continue
		}
		pr.require(func(b int) bool { return a == b })
		if found := pr.solve(anyAtAll); found != nil {
			qualifies.addAll(found.taken)
		}
		pr.clauses = pr.clauses[:clauses]
	}
}

// outcome starts a result. It warns when the pricing was not read cleanly.
func (q *Question) outcome() schemas.PricingOutcome {
	outcome := schemas.PricingOutcome{Solver: schemas.SolverNative, Notes: slices.Clone(q.notes)}
	const shown = 3
	for _, doubt := range q.p.Doubts[:min(len(q.p.Doubts), shown)] {
		outcome.Notes = append(outcome.Notes, "The pricing has a fault that may affect this answer: "+pricing.Located(doubt))
	}
	if len(q.p.Doubts) > shown {
		outcome.Notes = append(outcome.Notes, "The pricing has more faults; validate lists them all.")
	}
	return outcome
}
