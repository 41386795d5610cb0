package solve

import "docket/internal/pricing"

// rules are dependsOn and excludes, followed to their ends. With them, any
// add-on that is not yet ruled in or out can be taken or left with no dead end.
type rules struct {
	// needs holds the add-on itself too, and so does neededBy.
	needs, neededBy []set
	// bans holds the add-ons that cannot be bought along with it.
	bans []set
	// neighbours are the rules as they are written, in both directions.
	neighbours []set
}

func newRules(p *pricing.Pricing) rules {
	n := len(p.AddOns)
	r := rules{newSets(n, n), newSets(n, n), newSets(n, n), newSets(n, n)}
	for a := range n {
		for _, b := range p.Prerequisites(a) {
			r.needs[a].add(b)
			r.neededBy[b].add(a)
		}
	}
	direct := newSets(n, n)
	for a, addOn := range p.AddOns {
		for _, b := range addOn.Excludes {
			direct[a].addAll(r.neededBy[b])
			direct[b].addAll(r.neededBy[a])
		}
		for _, related := range [][]int{addOn.DependsOn, addOn.Excludes} {
			for _, b := range related {
				r.neighbours[a].add(b)
				r.neighbours[b].add(a)
			}
		}
	}
	for a := range n {
		for b := range r.needs[a].all() {
			r.bans[a].addAll(direct[b])
		}
	}
	return r
}
