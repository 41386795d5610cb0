package minizinc

import (
	_ "embed"
	"fmt"
	"strings"

	"docket/internal/pricing/solve"
)

//go:embed subscription.mzn
var model string

// source is the model, its data and its solve item. It holds numbers only, and
// no text from the pricing.
func source(m *solve.Model) string {
	var data strings.Builder
	assign := func(name string, value any) { fmt.Fprintf(&data, "%s = %v;\n", name, value) }
	assign("plans", len(m.Plans))
	assign("add_ons", len(m.AddOns))
	assign("features", len(m.Plans[0].Has))
	assign("limits", len(m.Need))
	assign("need", "["+join(m.Need)+"]")
	assign("least_cost", m.Least)
	assign("most_cost", m.Most)
	assign("most_add_ons", m.Size)
	assign("listing", m.Listing)
	direction := 1
	if m.Maximize {
		direction = -1
	}
	assign("direction", direction)

	assign("plan_price", column(m.Plans, func(p solve.ModelPlan) int64 { return p.Price }))
	assign("plan_has", matrix("PLAN, FEATURE", m.Plans, func(p solve.ModelPlan) []bool { return p.Has }))
	assign("included", matrix("PLAN, LIMIT", m.Plans, func(p solve.ModelPlan) []int64 { return p.Included }))

	type addOn = solve.ModelAddOn
	assign("price", column(m.AddOns, func(a addOn) int64 { return a.Price }))
	assign("min_quantity", column(m.AddOns, func(a addOn) int64 { return a.Min }))
	assign("step", column(m.AddOns, func(a addOn) int64 { return a.Step }))
	assign("max_steps", column(m.AddOns, func(a addOn) int64 { return a.Steps }))
	assign("depends_on", column(m.AddOns, func(a addOn) string { return setFromOne(a.DependsOn) }))
	assign("excludes", column(m.AddOns, func(a addOn) string { return setFromOne(a.Excludes) }))
	assign("sold_with", matrix("ADD_ON, PLAN", m.AddOns, func(a addOn) []bool { return a.Sold }))
	assign("add_on_has", matrix("ADD_ON, FEATURE", m.AddOns, func(a addOn) []bool { return a.Has }))
	assign("override", matrix("ADD_ON, LIMIT", m.AddOns, func(a addOn) []int64 { return a.Override }))
	assign("extension", matrix("ADD_ON, LIMIT", m.AddOns, func(a addOn) []int64 { return a.Extension }))

	if m.Listing {
		return model + data.String() + "solve :: file_order satisfy;\n"
	}
	return model + data.String() + "solve :: file_order minimize score;\n"
}

func join[T any](values []T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprint(value)
	}
	return strings.Join(texts, ", ")
}

func column[Row, T any](rows []Row, cell func(Row) T) string {
	cells := make([]T, len(rows))
	for i, row := range rows {
		cells[i] = cell(row)
	}
	return "[" + join(cells) + "]"
}

func matrix[Row, T any](indexes string, rows []Row, cells func(Row) []T) string {
	var all []T
	for _, row := range rows {
		all = append(all, cells(row)...)
	}
	return fmt.Sprintf("array2d(%s, [%s])", indexes, join(all))
}

func setFromOne(places []int) string {
	numbers := make([]int, len(places))
	for i, place := range places {
		numbers[i] = place + 1
	}
	return "{" + join(numbers) + "}"
}
