package solve

import (
	"math"
	"slices"
)

// lowerBound is a cost that no way of adding to the add-ons taken can go below,
// or huge when there is no way. Each demand and clause adds its own share, and
// uses up the prices that it counted, so that nothing is counted twice.
func (pr *problem) lowerBound(taken, out set) int64 {
	bound := pr.outlay(taken)
	if len(pr.demands) == 0 && len(pr.clauses) == 0 {
		return bound
	}
	unspent := slices.Clone(pr.price)
	for i := range pr.demands {
		share := pr.demandShare(&pr.demands[i], taken, out, unspent)
		if share == huge {
			return huge
		}
		bound = min(huge-1, bound+share)
	}
	for _, clause := range pr.clauses {
		if clause.meets(taken) {
			continue
		}
		share := huge
		for a := range clause.all() {
			if !out.has(a) {
				share = min(share, unspent[a])
			}
		}
		if share == huge {
			return huge
		}
		for a := range clause.all() {
			unspent[a] -= share
		}
		bound += share
	}
	return bound
}

// demandShare tries the demand with each raise that is on offer, and with none.
func (pr *problem) demandShare(d *demand, taken, out set, unspent []int64) int64 {
	left, raise := d.progress(taken)
	if left <= raise {
		return 0
	}
	share := pr.fill(d, left-raise, taken, out, unspent)
	for _, a := range d.helpers {
		if d.raise[a] <= raise || out.has(a) {
			continue
		}
		rest := pr.fill(d, left-d.raise[a], taken, out, unspent)
		if d.first[a] == 0 { // or else fill may have counted its price
			rest += unspent[a]
		}
		share = min(share, rest)
	}
	for _, a := range d.helpers {
		unspent[a] = 0
	}
	return share
}

// fill closes a gap as if extensions could be bought by the fraction.
func (pr *problem) fill(d *demand, gap int64, taken, out set, unspent []int64) int64 {
	cost := 0.0
	for _, free := range []bool{true, false} {
		for _, a := range d.helpers {
			if gap <= 0 {
				break
			}
			if out.has(a) || (unspent[a] == 0) != free {
				continue
			}
			amount := times(d.step[a], pr.steps[a])
			if !taken.has(a) {
				amount += d.first[a]
			}
			amount = min(amount, gap)
			if gap -= amount; !free {
				cost = math.FMA(d.rate[a], float64(amount), cost)
			}
		}
	}
	if gap > 0 {
		return huge
	}
	return atLeast(cost)
}
