package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Difference compares two models on the same tasks.
type Difference struct {
	Estimate
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	Ties   int `json:"ties"`
	// P is the two-sided exact sign test. For all-pass with one run a task it
	// is McNemar's exact test.
	P float64 `json:"p"`
}

// Paired takes one difference of rates for each task, and gives their mean
// with a t interval.
func Paired(differences []float64) Difference { return paired(differences, false) }

// PairedPasses is Paired for outcomes that are all or nothing, where most tasks
// tie and a plain interval collapses. It adds half a task to each of the four
// outcomes, after Agresti and Min (2005).
func PairedPasses(differences []float64) Difference { return paired(differences, true) }

func paired(differences []float64, padded bool) Difference {
	d := Difference{P: 1}
	var sum, squares float64
	for _, x := range differences {
		sum += x
		squares += x * x
		switch {
		case math.Abs(x) < 1e-12:
			d.Ties++
		case x > 0:
			d.Wins++
		default:
			d.Losses++
		}
	}
	n := float64(len(differences))
	if n == 0 {
		return d
	}
	d.Value, d.P = sum/n, signTest(d.Wins, d.Losses)
	if n < 2 {
		return d
	}
	critical := studentT(n - 1)
	if padded || squares-sum*sum/n < 1e-12 {
		n, squares = n+2, squares+1
	}
	centre := sum / n
	half := critical * math.Sqrt((squares-sum*centre)/(n-1)/n)
	d.Interval = &Interval{Low: max(-1, centre-half), High: min(1, centre+half)}
	return d
}

func signTest(wins, losses int) float64 {
	if wins == losses {
		return 1
	}
	fewer, more := float64(min(wins, losses)), float64(max(wins, losses))
	return min(1, 2*mathext.RegIncBeta(more, fewer+1, 0.5))
}

// Confusion counts the verdicts of two judges on the same criteria.
type Confusion struct {
	BothPass   int `json:"both_pass"`
	OnlyFirst  int `json:"only_first"`
	OnlySecond int `json:"only_second"`
	BothFail   int `json:"both_fail"`
}

// Add counts one criterion.
func (c *Confusion) Add(first, second bool) {
	switch {
	case first && second:
		c.BothPass++
	case first:
		c.OnlyFirst++
	case second:
		c.OnlySecond++
	default:
		c.BothFail++
	}
}

// Total is the number of criteria counted.
func (c Confusion) Total() int { return c.BothPass + c.OnlyFirst + c.OnlySecond + c.BothFail }

// Agreement is the share of criteria with the same verdict from both.
func (c Confusion) Agreement() float64 {
	return float64(c.BothPass+c.BothFail) / float64(max(1, c.Total()))
}

// Kappa is Cohen's: agreement beyond what chance would give. It is nil when
// both judges gave one and the same verdict throughout.
func (c Confusion) Kappa() *float64 {
	if c.BothPass == c.Total() || c.BothFail == c.Total() {
		return nil
	}
	n := float64(c.Total())
	first, second := float64(c.BothPass+c.OnlyFirst)/n, float64(c.BothPass+c.OnlySecond)/n
	chance := first*second + (1-first)*(1-second)
	return new((c.Agreement() - chance) / (1 - chance))
}
