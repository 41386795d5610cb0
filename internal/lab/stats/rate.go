// Package stats estimates benchmark rates and how sure they are.
//
// The task is the unit of evidence throughout. Criteria of one task pass and
// fail together, and so do repeats of it, so an interval that took 75,000
// verdicts as independent would be several times too narrow.
package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// confidence is the level of every interval.
const confidence = 0.95

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Estimate is a rate, or a difference of rates. Interval is nil with fewer
// than two tasks, which say nothing about how tasks differ.
type Estimate struct {
	Value    float64   `json:"value"`
	Interval *Interval `json:"interval"`
}

// Cluster is one task's evidence: Hits of Trials. Hits may be fractional, as
// when one of two judges passes a criterion.
type Cluster struct{ Hits, Trials float64 }

// Pooled is all hits over all trials, so that a long rubric weighs more. It is
// nil when there are no trials.
func Pooled(clusters []Cluster) *Estimate {
	return weighted(clusters, func(c Cluster) float64 { return c.Trials })
}

// TaskMean is the mean of the tasks' own rates, so that a task weighs the same
// however often it was run. It is nil when there are no trials.
func TaskMean(clusters []Cluster) *Estimate {
	return weighted(clusters, func(Cluster) float64 { return 1 })
}

// weighted gives a Wilson interval at the effective sample size that the
// cluster-robust variance implies. Unlike value ± 2 standard errors it stays
// honest at 0% and 100%, where all-pass rates often lie.
func weighted(clusters []Cluster, weight func(Cluster) float64) *Estimate {
	var tasks, trials, total, hits float64
	for _, c := range clusters {
		if c.Trials > 0 {
			tasks++
			trials += c.Trials
			total += weight(c)
			hits += weight(c) * c.Hits / c.Trials
		}
	}
	if tasks == 0 {
		return nil
	}
	rate := hits / total
	if tasks < 2 {
		return &Estimate{Value: rate}
	}
	var variance float64
	for _, c := range clusters {
		if c.Trials > 0 {
			residual := weight(c) * (c.Hits/c.Trials - rate) / total
			variance += residual * residual * tasks / (tasks - 1)
		}
	}
	effective := tasks // with no spread to measure, assume that a task's trials all agree
	if variance > 1e-15 {
		effective = min(trials, rate*(1-rate)/variance)
	}
	return &Estimate{Value: rate, Interval: wilson(rate, effective, studentT(tasks-1))}
}

func wilson(rate, n, z float64) *Interval {
	shrink := 1 + z*z/n
	centre := (rate + z*z/(2*n)) / shrink
	half := z * math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n)) / shrink
	return &Interval{Low: max(0, min(rate, centre-half)), High: min(1, max(rate, centre+half))}
}

// studentT is the two-sided critical value.
func studentT(degrees float64) float64 {
	x := mathext.InvRegIncBeta(degrees/2, 0.5, 1-confidence)
	return math.Sqrt(degrees * (1 - x) / x)
}
