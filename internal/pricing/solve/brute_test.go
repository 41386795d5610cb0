package solve

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"docket/internal/pricing"
	"docket/schemas"
)

// brute solves a pricing from pricingtest.Small by trying everything. It shares
// no code with the solver, and works in hundred-thousandths.
type brute struct {
	p     *pricing.Pricing
	query schemas.PricingQuery
}

type found struct {
	plan   int
	addOns []int
	name   string
	priced bool
	exact  int64
}

func (f found) cost() float64 { return float64((f.exact+500)/1000) / 100 }

// all lists what qualifies, plan by plan and in the order of binary counting.
func (b brute) all() []found {
	var all []found
	for _, plan := range b.p.Bases() {
		for mask := range 1 << len(b.p.AddOns) {
			f := found{plan: plan, priced: plan < 0 || b.p.Plans[plan].Price.Known}
			planName, names := "", []string{}
			if plan >= 0 {
				planName = b.p.Plans[plan].Name
			}
			for a, addOn := range b.p.AddOns {
				if mask>>a&1 == 1 {
					f.addOns, names, f.priced = append(f.addOns, a), append(names, addOn.Name), f.priced && addOn.Price.Known
				}
			}
			if f.name = fmt.Sprint(planName, names); !b.allowed(f) || !b.hasFeatures(f) {
				continue
			}
			if f.exact = b.cheapest(f, nil); f.exact < math.MaxInt64 && b.withinBounds(f) {
				all = append(all, f)
			}
		}
	}
	return all
}

func (b brute) allowed(f found) bool {
	taken := func(a int) bool { return slices.Contains(f.addOns, a) }
	for _, a := range f.addOns {
		addOn := b.p.AddOns[a]
		if f.plan >= 0 && addOn.AvailableFor != nil && !slices.Contains(addOn.AvailableFor, f.plan) ||
			slices.ContainsFunc(addOn.Excludes, taken) || slices.ContainsFunc(addOn.DependsOn, func(a int) bool { return !taken(a) }) {
			return false
		}
	}
	return true
}

func (b brute) hasFeatures(f found) bool {
	some := false
	for i, feature := range b.p.Features {
		inPlan := b.p.Feature(f.plan, i).On()
		inAddOn := slices.ContainsFunc(f.addOns, func(a int) bool { return b.p.AddOns[a].Features[i].On() })
		if !inPlan && !inAddOn && slices.Contains(b.query.Filters.Features, feature.Name) {
			return false
		}
		some = some || inAddOn || inPlan && f.plan >= 0
	}
	return some
}

func (b brute) withinBounds(f found) bool {
	filters := b.query.Filters
	return (filters.MinPrice == nil || f.priced && f.cost() >= *filters.MinPrice) &&
		(filters.MaxPrice == nil || f.priced && f.cost() <= *filters.MaxPrice) &&
		(filters.MaxSubscriptionSize == nil || len(f.addOns)+min(1, f.plan+1) <= *filters.MaxSubscriptionSize)
}

// short returns the limits that some quantities leave below their minimums. Add-ons past the quantities extend nothing.
func (b brute) short(f found, quantities []int64) (short []int) {
	for l, limit := range b.p.Limits {
		need, asked := b.query.Filters.UsageLimits[limit.Name]
		if limit.Name == "maxUsers" && b.query.Seats > 1 {
			need, asked = float64(b.query.Seats), true
		}
		level, more := b.p.Limit(f.plan, l).Number, 0.0
		for i, a := range f.addOns {
			if value, set := b.p.AddOns[a].Limits[l]; set {
				level = max(level, value.Number)
			}
			if i < len(quantities) {
				more += b.p.AddOns[a].Extensions[l].Number * float64(quantities[i])
			}
		}
		if asked && level+more < need {
			short = append(short, l)
		}
	}
	return short
}

func (b brute) cheapest(f found, quantities []int64) int64 {
	if len(quantities) == len(f.addOns) {
		if b.short(f, quantities) != nil {
			return math.MaxInt64
		}
		return b.total(f, quantities)
	}
	addOn := b.p.AddOns[f.addOns[len(quantities)]]
	allowed := addOn.Quantity
	if !*b.query.RepeatAddOns {
		allowed = pricing.One
	}
	best := int64(math.MaxInt64)
	for n := allowed.Min; n <= cmp.Or(allowed.Max, math.MaxInt64); n += allowed.Step {
		best = min(best, b.cheapest(f, append(quantities, n)))
		if !slices.ContainsFunc(b.short(f, append(quantities, n)), func(l int) bool { return addOn.Extensions[l].On() }) {
			break
		}
	}
	return best
}

func (b brute) total(f found, quantities []int64) int64 {
	price := func(offer pricing.Offer) int64 {
		amount := offer.Price.Amount.Shift(3).IntPart() * map[string]int64{"": 100, "annual": 83}[b.query.Billing]
		if _, isSeat := offer.Extensions[2]; offer.Unit == "user/month" && (!isSeat || !offer.Scalable()) {
			amount *= int64(max(b.query.Seats, 1))
		}
		return amount
	}
	total := int64(0)
	if f.plan >= 0 {
		total = price(b.p.Plans[f.plan])
	}
	for i, a := range f.addOns {
		total += price(b.p.AddOns[a]) * quantities[i]
	}
	return total
}

// bestOfEachPlan returns the best first.
func (b brute) bestOfEachPlan(all []found) []found {
	ranked := slices.DeleteFunc(slices.Clone(all), func(f found) bool { return !f.priced })
	sign := map[string]int{"minimize": 1, "maximize": -1}[b.query.Objective]
	slices.SortFunc(ranked, func(x, y found) int {
		return cmp.Or(sign*cmp.Compare(x.exact, y.exact), len(x.addOns)-len(y.addOns), x.plan-y.plan, slices.Compare(x.addOns, y.addOns))
	})
	seen := map[int]bool{}
	return slices.DeleteFunc(ranked, func(f found) bool {
		defer func() { seen[f.plan] = true }()
		return seen[f.plan]
	})
}
