package advisor

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"docket/internal/advisor/claims"
	"docket/internal/pricing"
	"docket/schemas"
)

// mostListed bounds the subscriptions and findings that are put in words.
const mostListed = 20

// report words the solver's results, and works out the yearly totals and the
// differences. Every amount that it writes becomes evidence, so the model is
// allowed to say just what it is shown.
type report struct {
	*Case
	claims.Evidence
}

// money writes an amount, and records it.
func (r *report) money(amount claims.Amount) string {
	amount.Value = math.Round(amount.Value*1e6) / 1e6
	r.Amounts = append(r.Amounts, amount)
	text := pricing.FormatNumber(amount.Value)
	if _, cents, _ := strings.Cut(text, "."); len(cents) == 1 {
		text += "0"
	}
	return strings.TrimSpace(text + " " + amount.Currency)
}

func amountOf(item schemas.PricingItem, value float64) claims.Amount {
	return claims.Amount{Value: value, Currency: item.Currency, Plans: []string{item.Subscription.Plan}}
}

func (r *report) cost(item schemas.PricingItem) string {
	if item.Cost == nil {
		return "a price on request"
	}
	for _, cost := range item.CostByBilling {
		r.price(amountOf(item, cost))
	}
	for _, line := range item.Lines {
		if line.Cost != nil {
			r.money(amountOf(item, *line.Cost))
		}
	}
	return r.price(amountOf(item, *item.Cost))
}

// price is money for an amount that may also be given for twelve months.
func (r *report) price(amount claims.Amount) string {
	r.money(amount.ForYear())
	return r.money(amount)
}

// difference is how far a is from b, which are in one currency.
func (r *report) difference(a, b claims.Amount) claims.Amount {
	gap := claims.Amount{Value: math.Abs(a.Value - b.Value), Currency: a.Currency, Plans: slices.Concat(a.Plans, b.Plans), Difference: true}
	r.price(gap)
	for _, base := range []float64{a.Value, b.Value} {
		if base > 0 {
			r.Percentages = append(r.Percentages, 100*gap.Value/base)
		}
	}
	return gap
}

func (r *report) beside(a, b claims.Amount) string {
	switch gap := r.money(r.difference(a, b)); {
	case a.Value > b.Value:
		return gap + " more"
	case a.Value < b.Value:
		return gap + " less"
	}
	return "the same"
}

// paragraph words one step.
func (r *report) paragraph(o outcome) string {
	var lines []string
	switch title := r.title(o.PricingContext); {
	case o.refusal != "" || o.empty != "" && o.Action != schemas.ToolValidate:
		lines = []string{r.setback(o)}
	case o.Action == schemas.ToolOptimal:
		lines = r.optimal(o)
	case o.Action == schemas.ToolSubscriptions:
		lines = r.subscriptions(o)
	case o.Action == schemas.ToolValidate:
		lines = r.validation(o)
	case o.summary != nil:
		lines = r.summary(o)
	default:
		lines = []string{title + ": the Pricing2Yaml document was read, and is in the result."}
	}
	return strings.Join(append(lines, o.warnings()...), "\n")
}

func (r *report) setback(o outcome) string {
	if o.refusal != "" {
		return sentence(fmt.Sprintf("%s: %s failed: %s", r.title(o.PricingContext), o.Action, o.refusal))
	}
	return sentence(fmt.Sprintf("%s: the solver has no priced subscription%s: %s", r.title(o.PricingContext), r.needs(o), o.empty))
}

// warnings are what the solver wants a buyer to know.
func (o outcome) warnings() []string {
	var warnings []string
	if o.best != nil {
		for _, warning := range o.best.Warnings {
			warnings = append(warnings, "Warning: "+sentence(warning))
		}
	}
	return append(warnings, o.notes...)
}

// needs words a step's requirements, to follow "subscription".
func (r *report) needs(o outcome) string {
	var needs []string
	if f := o.Filters; f != nil {
		needs = slices.Clone(f.Features)
		for _, name := range slices.Sorted(maps.Keys(f.UsageLimits)) {
			needs = append(needs, fmt.Sprintf("%s of at least %s", name, pricing.FormatNumber(f.UsageLimits[name])))
		}
		if f.MinPrice != nil {
			needs = append(needs, "a cost of at least "+r.price(claims.Amount{Value: *f.MinPrice, Currency: o.p.Currency}))
		}
		if f.MaxPrice != nil {
			budget := claims.Amount{Value: *f.MaxPrice, Currency: o.p.Currency}
			if needs = append(needs, "a cost of at most "+r.price(budget)); o.priced() {
				r.difference(budget, amountOf(*o.best, *o.best.Cost))
			}
		}
		if f.MaxSubscriptionSize != nil {
			needs = append(needs, fmt.Sprintf("a size of at most %d", *f.MaxSubscriptionSize))
		}
	}
	text := ""
	if o.Seats > 1 {
		text = fmt.Sprintf(" for %d seats", o.Seats)
	}
	if needs != nil {
		text += " with " + list(needs)
	}
	return text
}

// headline is the best subscription, with all that its cost must be read with.
func (r *report) headline(o outcome) string {
	best, rank := *o.best, "cheapest"
	if o.Objective == schemas.Maximize {
		rank = "dearest"
	}
	return fmt.Sprintf("%s: the %s subscription%s is %s, at %s (%s billing; unit: %s).",
		r.title(o.PricingContext), rank, r.needs(o), best.Subscription, r.cost(best), best.Billing, o.unit())
}

func (o outcome) unit() string {
	var units []string
	for _, offer := range o.offers(*o.best) {
		if unit := oneLine(offer.Unit, 60); unit != "" && !slices.Contains(units, unit) {
			units = append(units, unit)
		}
	}
	return cmp.Or(strings.Join(units, ", "), "not stated")
}

func (r *report) optimal(o outcome) []string {
	best, lines := *o.best, []string{r.headline(o)}
	if best.Cost == nil {
		return lines
	}
	cost := amountOf(best, *best.Cost)
	for _, line := range best.Lines {
		if line.Price != nil && line.Cost != nil && (len(best.Lines) > 1 || line.Quantity > 1) {
			lines = append(lines, fmt.Sprintf("- %s: %d × %s = %s", line.Name, line.Quantity, r.money(amountOf(best, *line.Price)), r.money(amountOf(best, *line.Cost))))
		}
	}
	lines = append(lines, r.overTime(o, cost)...)
	var others []string
	for _, other := range o.others[:min(len(o.others), mostListed)] {
		text := fmt.Sprintf("%s at %s", other.Subscription, r.cost(other))
		if other.Cost != nil {
			text += " (" + r.beside(amountOf(other, *other.Cost), cost) + ")"
		}
		others = append(others, text)
	}
	if others != nil {
		lines = append(lines, "Also qualifying: "+strings.Join(others, "; ")+".")
	}
	if len(o.unpriced) > 0 {
		lines = append(lines, "Not compared, since the price is on request: "+strings.Join(o.unpriced, ", ")+".")
	}
	return lines
}

// overTime gives the cost of a year, and of the other billing periods. Prices
// are monthly by the format's rule, which is doubted when their unit says otherwise.
func (r *report) overTime(o outcome, cost claims.Amount) []string {
	if cost.Value == 0 {
		return nil
	}
	monthly := !slices.ContainsFunc(o.offers(*o.best), func(offer pricing.Offer) bool {
		return offer.Price.Amount.IsPositive() && offer.Interval != "month" && offer.Interval != ""
	})
	lines := []string{"Twelve months cost " + r.money(cost.ForYear()) + "."}
	if !monthly {
		lines[0] = "If that is all paid monthly, which the unit does not say, twelve months cost " + r.money(cost.ForYear()) + "."
	}
	for _, period := range slices.Sorted(maps.Keys(o.best.CostByBilling)) {
		if other := amountOf(*o.best, o.best.CostByBilling[period]); period != o.best.Billing {
			gap := r.difference(other, cost)
			lines = append(lines, fmt.Sprintf("With %s billing it is %s (%s, or %.0f%%): %s for twelve months, a difference of %s.",
				period, r.money(other), r.beside(other, cost), 100*gap.Value/cost.Value, r.money(other.ForYear()), r.money(gap.ForYear())))
		}
	}
	return lines
}

func (r *report) subscriptions(o outcome) []string {
	lines := []string{fmt.Sprintf("%s: the number of subscriptions%s is %s.", r.title(o.PricingContext), r.needs(o), o.count)}
	for i, item := range o.others {
		if cost := r.cost(item); i < mostListed {
			lines = append(lines, fmt.Sprintf("- %s, at %s", item.Subscription, cost))
		}
	}
	if shown := fmt.Sprint(len(lines) - 1); shown != o.count {
		lines = append(lines, "Those are the first "+shown+", not the cheapest.")
	}
	return lines
}

func (r *report) validation(o outcome) []string {
	lines := []string{r.title(o.PricingContext) + ": the pricing is valid."}
	if o.invalid {
		lines[0] = r.title(o.PricingContext) + ": the pricing is not valid."
	}
	if len(o.findings) == 0 && o.empty != "" {
		return append(lines, "- "+o.empty)
	}
	for _, finding := range o.findings[:min(len(o.findings), mostListed)] {
		lines = append(lines, fmt.Sprintf("- %s, %s", finding.Severity, oneLine(pricing.Located(finding), 400)))
	}
	if len(o.findings) > mostListed {
		lines = append(lines, fmt.Sprintf("There are %d findings in all.", len(o.findings)))
	}
	return lines
}

func (r *report) summary(o outcome) []string {
	s := *o.summary
	lines := []string{fmt.Sprintf("%s: plans: %d (%d free), add-ons: %d, features: %d, usage limits: %d.",
		r.title(o.PricingContext), s.Plans, s.FreePlans, s.AddOns, s.Features, s.UsageLimits),
		fmt.Sprintf("Features by type: domain %d, integration %d, automation %d, management %d, information %d, support %d, guarantee %d, payment %d.",
			s.DomainFeatures, s.IntegrationFeatures, s.AutomationFeatures, s.ManagementFeatures, s.InformationFeatures, s.SupportFeatures, s.GuaranteeFeatures, s.PaymentFeatures)}
	// The range is the pricing's own, since another server counts stand-ins for prices on request.
	if own := o.p.Summary(); own.MinSubscriptionPrice != nil {
		bound := func(value *float64) string { return r.money(claims.Amount{Value: *value, Currency: o.p.Currency}) }
		lines = append(lines, fmt.Sprintf("The plans' stated prices run from %s to %s.", bound(own.MinSubscriptionPrice), bound(own.MaxSubscriptionPrice)))
	}
	return lines
}

// comparisons sets each best subscription beside those before it, where the currency is the same.
func (r *report) comparisons(earlier, current []outcome) []string {
	var lines []string
	label := func(o outcome) string {
		return fmt.Sprintf("%s %s%s", r.title(o.PricingContext), o.best.Subscription, r.needs(o))
	}
	before := slices.DeleteFunc(earlier, func(o outcome) bool { return !o.priced() })
	for _, o := range current {
		if !o.priced() {
			continue
		}
		for _, other := range before {
			if a, b := amountOf(*o.best, *o.best.Cost), amountOf(*other.best, *other.best.Cost); a.Currency == b.Currency && len(lines) < mostListed && !sameCall(o.PricingStep)(other.PricingStep) {
				line := fmt.Sprintf("Beside %s, %s costs %s", label(other), label(o), r.beside(a, b))
				if a.Value != b.Value {
					line += fmt.Sprintf(" (%s over twelve months)", r.money(r.difference(a, b).ForYear()))
				}
				lines = append(lines, line+".")
			}
		}
		before = append(before, o)
	}
	return lines
}

// listPrices records what a pricing itself says that things cost. Descriptions
// are left out: that is where a page would plant a price for the model to repeat.
func (r *report) listPrices(p *pricing.Pricing) {
	r.Known = append(r.Known, p.Name)
	var plans []claims.Amount
	for i, offer := range slices.Concat(p.Plans, p.AddOns) {
		amount := claims.Amount{Currency: p.Currency}
		for j, plan := range p.Plans {
			if j == i || i >= len(p.Plans) && offer.SoldWith(j) {
				amount.Plans = append(amount.Plans, plan.Name)
			}
		}
		if r.Known = append(r.Known, offer.Name); i < len(p.Plans) {
			r.PlanNames = append(r.PlanNames, offer.Name)
		}
		if r.Quote(offer.Price.Text); !offer.Price.Known {
			continue
		}
		for _, period := range p.Billing {
			amount.Value = offer.Price.Under(period).InexactFloat64()
			r.price(amount)
			amount.Value = offer.Price.Under(period).Round(2).InexactFloat64()
			r.price(amount)
			r.Percentages = append(r.Percentages, 100*(1-period.Factor.InexactFloat64()))
		}
		if amount.Value = offer.Price.Amount.InexactFloat64(); i < min(len(p.Plans), mostListed) {
			for _, other := range plans {
				r.difference(amount, other)
			}
			plans = append(plans, amount)
		}
	}
	for _, plan := range p.Bases() {
		for i := range p.Features {
			r.Quote(p.Feature(plan, i).Text)
		}
		for i, limit := range p.Limits {
			r.Quote(limit.Show(p.Limit(plan, i)) + " " + limit.Unit)
		}
	}
}
