package solve

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"docket/internal/pricing"
	"docket/schemas"
)

// purchase is a plan or an add-on, and how many of it.
type purchase struct {
	*pricing.Offer
	quantity int64
}

// items describes picks, each in its cheapest quantities. A limit that has no
// end is given as noLimit.
func (q *Question) items(ctx context.Context, picks []pick, noLimit any) ([]schemas.PricingItem, error) {
	c, items := newShortClock(ctx), []schemas.PricingItem{}
	var pr *problem
	for _, p := range picks {
		if pr == nil || pr.plan != p.plan {
			pr = q.problem(c, p.plan, q.requirements, weighed)
		}
		steps := make([]int64, len(q.p.AddOns))
		if pr.cost(p.taken, steps); c.err != nil {
			return nil, c.err
		}
		var addOns []purchase
		for a := range p.taken.all() {
			addOns = append(addOns, purchase{&q.p.AddOns[a], q.quantity(a).Min + steps[a]*q.quantity(a).Step})
		}
		items = append(items, q.item(p.plan, addOns, noLimit))
	}
	return items, nil
}

// noLimit is the number that stands for no limit in an optimal subscription:
// 1e8, as clients expect, or what was asked for when that is more.
func (q *Question) noLimit() any { return max(1e8, q.largestMinimum) }

func (q *Question) isPriced(p pick) bool {
	for a := range p.taken.all() {
		if !q.p.AddOns[a].Price.Known {
			return false
		}
	}
	return p.plan == pricing.NoPlan || q.p.Plans[p.plan].Price.Known
}

func (q *Question) item(plan int, addOns []purchase, noLimit any) schemas.PricingItem {
	s := schemas.Subscription{AddOns: []string{}, Quantities: map[string]int64{}, Values: map[string]string{}}
	for _, addOn := range addOns {
		s.AddOns, s.Quantities[addOn.Name] = append(s.AddOns, addOn.Name), addOn.quantity
	}
	q.describeFeatures(&s, plan, addOns)
	q.describeLimits(&s, plan, addOns, noLimit)
	bill := addOns
	if plan != pricing.NoPlan {
		s.Plan, bill = q.p.Plans[plan].Name, slices.Concat([]purchase{{&q.p.Plans[plan], 1}}, addOns)
	}
	item := schemas.PricingItem{Subscription: s, Currency: q.p.Currency, Billing: q.billing.Name, Warnings: q.warnings(plan, bill)}
	for _, bought := range bill {
		item.Lines = append(item.Lines, q.line(bought))
	}
	if !slices.ContainsFunc(bill, func(bought purchase) bool { return !bought.Price.Known }) {
		item.Cost, item.CostByBilling = new(q.total(bill, q.billing)), map[string]float64{}
		for _, period := range q.p.Billing {
			item.CostByBilling[period.Name] = q.total(bill, period)
		}
	}
	return item
}

func (q *Question) subtotal(bought purchase, period pricing.Billing) decimal.Decimal {
	return bought.Price.Under(period).Mul(decimal.NewFromInt(bought.quantity)).Mul(decimal.NewFromInt(q.seatsOf(bought.Offer)))
}

// total is rounded once, at the end.
func (q *Question) total(bill []purchase, period pricing.Billing) float64 {
	sum := decimal.Zero
	for _, bought := range bill {
		sum = sum.Add(q.subtotal(bought, period))
	}
	return sum.Round(2).InexactFloat64()
}

func (q *Question) line(bought purchase) schemas.PricingLine {
	line := schemas.PricingLine{Name: bought.Name, Unit: bought.Unit, PriceText: bought.Price.Text, Quantity: times(bought.quantity, q.seatsOf(bought.Offer))}
	if bought.Price.Known {
		line.Price, line.Cost = new(bought.Price.Under(q.billing).InexactFloat64()), new(q.total([]purchase{bought}, q.billing))
	}
	return line
}

// better is the value that an add-on leaves in place of one. It never takes anything away.
func better(had, offered pricing.Value) pricing.Value {
	if offered.Number > had.Number || offered.Number == had.Number && offered.Text != "" {
		return offered
	}
	return had
}

func (q *Question) describeFeatures(s *schemas.Subscription, plan int, addOns []purchase) {
	values := make([]pricing.Value, len(q.p.Features))
	for i := range values {
		values[i] = q.p.Feature(plan, i)
	}
	for _, addOn := range addOns {
		for i, value := range addOn.Features {
			values[i] = better(values[i], value)
		}
	}
	s.Features = []string{}
	for i, value := range values {
		if feature := &q.p.Features[i]; value.On() {
			if s.Features = append(s.Features, feature.Name); feature.ValueType != pricing.Boolean {
				s.Values[feature.Name] = feature.Show(value)
			}
		}
	}
}

func (q *Question) describeLimits(s *schemas.Subscription, plan int, addOns []purchase, noLimit any) {
	s.UsageLimits = []map[string]any{}
	for i, limit := range q.p.Limits {
		value := limitWith(q.p.Limit(plan, i), i, addOns)
		switch {
		case value.Number == 0:
			continue
		case value.Unlimited():
			s.UsageLimits, s.Unlimited = append(s.UsageLimits, map[string]any{limit.Name: noLimit}), append(s.Unlimited, limit.Name)
		default:
			s.UsageLimits = append(s.UsageLimits, map[string]any{limit.Name: value.Number})
		}
		if value.Text != "" {
			s.Values[limit.Name] = value.Text
		}
	}
}

// limitWith is the largest of the plan's and the add-ons' values, plus their extensions.
func limitWith(value pricing.Value, limit int, addOns []purchase) pricing.Value {
	for _, addOn := range addOns {
		if offered, set := addOn.Limits[limit]; set {
			value = better(value, offered)
		}
	}
	for _, addOn := range addOns {
		switch extension := addOn.Extensions[limit]; {
		case extension.Unlimited():
			return extension
		case extension.On() && !value.Unlimited():
			more := decimal.NewFromFloat(extension.Number).Mul(decimal.NewFromInt(addOn.quantity))
			value = pricing.Value{Number: decimal.NewFromFloat(value.Number).Add(more).InexactFloat64()}
		}
	}
	return value
}

// warnings are what a buyer should know before trusting the total.
func (q *Question) warnings(plan int, bill []purchase) []string {
	var warnings []string
	var offers []*pricing.Offer
	for _, bought := range bill {
		offers = append(offers, bought.Offer)
		if bought.Private {
			warnings = append(warnings, bought.Name+" is private: it is not offered to the public")
		}
		if bought.quantity < bought.Quantity.Min {
			warnings = append(warnings, fmt.Sprintf("%s is counted once, but is sold in quantities of %d or more", bought.Name, bought.Quantity.Min))
		}
	}
	if units := unlikeUnits(offers); units != "" {
		warnings = append(warnings, "the total adds prices whose units differ: "+units)
	}
	for i := range q.p.Limits {
		if limit, fewest := &q.p.Limits[i], q.p.Limit(plan, i); limit.FloorsSeats && fewest.Number > float64(q.seats) && plan != pricing.NoPlan {
			warnings = append(warnings, fmt.Sprintf("%s is sold for at least %s %ss (%s), and this cost is for %d",
				bill[0].Name, limit.Show(fewest), strings.TrimSuffix(cmp.Or(limit.Unit, "user"), "s"), limit.Name, q.seats))
		}
	}
	return warnings
}

// unlikeUnits names an offer for each interval that some are paid by. It is empty when they agree.
func unlikeUnits(offers []*pricing.Offer) string {
	var intervals, units []string
	for _, offer := range offers {
		if offer.Interval != "" && offer.Price.Amount.IsPositive() && !slices.Contains(intervals, offer.Interval) {
			intervals, units = append(intervals, offer.Interval), append(units, fmt.Sprintf("%s is priced by %q", offer.Name, offer.Unit))
		}
	}
	if len(units) < 2 {
		return ""
	}
	return strings.Join(units, ", ")
}
