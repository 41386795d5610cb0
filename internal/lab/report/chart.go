package report

import (
	"math"
	"slices"
)

// heatMap has a row for each of the longer list, areas or models.
type heatMap struct {
	Title   string
	Columns []string
	Rows    []heatRow
}

type heatRow struct {
	Name  string
	Cells []heatCell
}

// heatCell has a Level from 0 to 9, or -1 where the model has no graded run.
type heatCell struct {
	Level         int
	Rate, AllPass string
}

// heatMap shades the criterion rate, since all-pass is often zero throughout.
func (r *Report) heatMap() *heatMap {
	if len(r.Areas) < 2 || r.Runs == 0 {
		return nil
	}
	cell := func(m ModelRow, area string) heatCell {
		i := slices.IndexFunc(m.Areas, func(a AreaRow) bool { return a.Area == area })
		if i < 0 || m.Areas[i].Runs == 0 {
			return heatCell{Level: -1}
		}
		a := m.Areas[i]
		return heatCell{min(9, int(a.CriterionRate.Value*10)), percent(a.CriterionRate.Value), percent(a.AllPass.Value)}
	}
	h := &heatMap{Title: "Area"}
	if len(r.Models) <= len(r.Areas) {
		for _, m := range r.Models {
			h.Columns = append(h.Columns, m.Model)
		}
		for _, a := range r.Areas {
			h.Rows = append(h.Rows, heatRow{a.Area, each(r.Models, func(m ModelRow) heatCell { return cell(m, a.Area) })})
		}
		return h
	}
	h.Title, h.Columns = "Model", each(r.Areas, func(a AreaRow) string { return a.Area })
	for _, m := range r.Models {
		h.Rows = append(h.Rows, heatRow{m.Model, each(r.Areas, func(a AreaRow) heatCell { return cell(m, a.Area) })})
	}
	return h
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// scatter plots the first leaderboard's criterion rates against what a run
// costs, on a logarithmic axis. Places are in the SVG's units.
type scatter struct {
	Axis   string
	XTicks []place
	YTicks []place
	Points []place
}

type place struct {
	X, Y  float64
	Label string
	// LabelY keeps a point's label clear of its neighbours'.
	LabelY float64
}

const plotLeft, plotWidth, plotTop, plotHeight = 60.0, 760.0, 16.0, 300.0

func (r *Report) scatter() *scatter {
	if len(r.Leaderboards) == 0 {
		return nil
	}
	entries := slices.DeleteFunc(slices.Clone(r.Leaderboards[0].Entries), func(e Entry) bool { return e.Spend.TokensPerRun <= 0 })
	if len(entries) < 2 {
		return nil
	}
	s, spend, label := &scatter{Axis: "Tokens a run"}, func(e Entry) float64 { return e.Spend.TokensPerRun }, tokens
	if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Spend.CostPerRunUSD == nil || *e.Spend.CostPerRunUSD <= 0 }) {
		s.Axis, spend, label = "Cost a run", func(e Entry) float64 { return *e.Spend.CostPerRunUSD }, func(x float64) Cell { return dollars(&x) }
	}
	spends := each(entries, spend)
	low, high := math.Log10(slices.Min(spends)/1.3), math.Log10(slices.Max(spends)*1.3)
	x := func(value float64) float64 {
		return math.Round(plotLeft + plotWidth*(math.Log10(value)-low)/(high-low))
	}
	y := func(rate float64) float64 { return math.Round(plotTop + plotHeight*(1-rate)) }
	for decade := math.Floor(low); decade <= high; decade++ {
		for _, step := range []float64{1, 2, 5} {
			if value := step * math.Pow(10, decade); math.Log10(value) >= low && math.Log10(value) <= high {
				s.XTicks = append(s.XTicks, place{X: x(value), Label: label(value).Text})
			}
		}
	}
	for quarter := range 5 {
		s.YTicks = append(s.YTicks, place{Y: y(float64(quarter) / 4), Label: thousands(25*quarter) + "%"})
	}
	for _, e := range entries {
		s.plot(place{X: x(spend(e)), Y: y(e.CriterionRate.Value), Label: e.Model})
	}
	return s
}

func (s *scatter) plot(p place) {
	const letter, line = 6.5, 13
	collides := func(other place) bool {
		return math.Abs(other.LabelY-p.LabelY) < line &&
			p.X < other.X+letter*float64(len(other.Label)+2) && other.X < p.X+letter*float64(len(p.Label)+2)
	}
	for p.LabelY = p.Y; slices.ContainsFunc(s.Points, collides); {
		p.LabelY++
	}
	s.Points = append(s.Points, p)
}
