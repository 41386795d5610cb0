package stats

// PassAtK is the chance that at least one of k runs passes, estimated without
// bias from runs ≥ k runs of which passed did.
func PassAtK(runs, passed, k int) float64 { return 1 - PassPowerK(runs, runs-passed, k) }

// PassPowerK is pass^k, the chance that all of k runs pass, estimated likewise.
func PassPowerK(runs, passed, k int) float64 {
	chance := 1.0
	for i := range k {
		chance *= float64(max(0, passed-i)) / float64(runs-i)
	}
	return chance
}
