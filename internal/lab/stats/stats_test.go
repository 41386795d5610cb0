package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.IsNaN(got) || math.Abs(got-want) > 5e-4 {
		t.Errorf("%s is %.4f, want %.4f", what, got, want)
	}
}

func TestValuesFromTheTables(t *testing.T) {
	near(t, "t(1)", studentT(1), 12.7062)
	near(t, "t(10)", studentT(10), 2.2281)
	near(t, "t(1249)", studentT(1249), 1.9619)
	near(t, "Wilson low", wilson(81.0/263, 263, 1.96).Low, 0.2553)
	near(t, "Wilson high", wilson(81.0/263, 263, 1.96).High, 0.3662)
	near(t, "sign test 9:1", signTest(9, 1), 22.0/1024)
	near(t, "sign test 0:5", signTest(0, 5), 2.0/32)
	near(t, "kappa", *Confusion{20, 5, 10, 15}.Kappa(), 0.4)
	near(t, "pass@2", PassAtK(5, 2, 2), 0.7)
	near(t, "pass^2", PassPowerK(5, 2, 2), 0.1)
	near(t, "pass@5", PassAtK(5, 1, 5), 1)
	near(t, "pass^3", PassPowerK(5, 2, 3), 0)
}

func TestPooledWeighsCriteriaAndTaskMeanWeighsTasks(t *testing.T) {
	clusters := []Cluster{{90, 100}, {1, 10}, {0, 0}}
	near(t, "pooled", Pooled(clusters).Value, 91.0/110)
	near(t, "task mean", TaskMean(clusters).Value, 0.5)
}

func TestThinEvidenceClaimsLittle(t *testing.T) {
	if Pooled(nil) != nil || Pooled([]Cluster{{30, 60}}).Interval != nil || Paired([]float64{1}).Interval != nil {
		t.Error("no task gave a rate, or one task gave an interval")
	}
	if (Confusion{BothPass: 4}).Kappa() != nil {
		t.Error("kappa is undefined when nothing fails")
	}
	none := make([]Cluster, 20)
	for i := range none {
		none[i].Trials = 5
	}
	if got := TaskMean(none).Interval; got.Low != 0 || got.High < 0.15 || got.High > 0.2 {
		t.Errorf("none of 20 tasks: %+v", got)
	}
	if got := Paired(make([]float64, 20)).Interval; got.Low >= 0 || got.High <= 0 {
		t.Errorf("20 ties: %+v", got)
	}
}

// Tasks differ in difficulty here, so an interval that ignored the clusters
// would cover the true rate in well under half of the trials.
func TestIntervalsCoverTheTrueValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(n int, p float64) (hits float64) {
		for range n {
			if random.Float64() < p {
				hits++
			}
		}
		return hits
	}
	const trials = 1000
	for _, tasks := range []int{8, 40, 200} {
		covered := map[string]int{"criterion rate": 0, "all-pass rate": 0, "criterion gap": 0, "all-pass gap": 0}
		check := func(name string, in *Interval, truth float64) {
			if in.Low <= truth && truth <= in.High {
				covered[name]++
			}
		}
		for range trials {
			var criteria, passes []Cluster
			var rateGaps, passGaps []float64
			for range tasks {
				ease, n := random.Float64(), 20+random.IntN(60)
				criteria = append(criteria, Cluster{draw(n, ease), float64(n)})
				passes = append(passes, Cluster{draw(3, ease*ease*ease*ease), 3})
				rateGaps = append(rateGaps, (draw(n, ease)-draw(n, 0.8*ease))/float64(n))
				passGaps = append(passGaps, draw(1, 0.3*ease)-draw(1, 0.1*ease))
			}
			check("criterion rate", Pooled(criteria).Interval, 0.5)
			check("all-pass rate", TaskMean(passes).Interval, 0.2)
			check("criterion gap", Paired(rateGaps).Interval, 0.1)
			check("all-pass gap", PairedPasses(passGaps).Interval, 0.1)
		}
		for name, n := range covered {
			t.Logf("%d tasks, %s: %.1f%%", tasks, name, float64(n)*100/trials)
			if n < 925 || tasks == 200 && n > 975 {
				t.Errorf("%d tasks, %s: covered %d of %d", tasks, name, n, trials)
			}
		}
	}
}
