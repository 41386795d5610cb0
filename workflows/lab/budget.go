package lab

import "docket/schemas"

// share is a part of the budget, lent to an agent or a panel. Zero is no limit.
// Its holder starts no call once it is used, so a job passes its budget by at
// most the calls that are in flight.
type share struct {
	USD    float64 `json:"usd,omitempty"`
	Tokens int64   `json:"tokens,omitempty"`
}

func (s share) usedBy(usage schemas.Usage) bool {
	return s.USD > 0 && usage.CostUSD >= s.USD || s.Tokens > 0 && usage.Tokens() >= s.Tokens
}

// charge takes what has been reported as spent off a share, since it now counts in the job's usage.
func (s *share) charge(usage schemas.Usage) {
	s.USD, s.Tokens = max(s.USD-usage.CostUSD, 0), max(s.Tokens-usage.Tokens(), 0)
}

// unlent is the budget that is neither spent nor lent.
func (s *sweep) unlent() share {
	limits, usage := s.job.Limits, s.job.Progress.Usage
	left := share{limits.BudgetUSD - usage.CostUSD, limits.BudgetTokens - usage.Tokens()}
	for _, lent := range s.shares {
		left.USD, left.Tokens = left.USD-lent.USD, left.Tokens-lent.Tokens
	}
	return left
}

// spent reports whether there is nothing to lend, for now.
func (s *sweep) spent() bool {
	const dust = 1e-9 // what adding up dollars leaves over
	left, limits := s.unlent(), s.job.Limits
	return limits.BudgetUSD > 0 && left.USD < dust || limits.BudgetTokens > 0 && left.Tokens <= 0
}

// lendShare lends a fraction of what is left. Whoever uses it up comes back for more.
func (s *sweep) lendShare(fraction float64) *share {
	left, lent := s.unlent(), &share{}
	if s.job.Limits.BudgetUSD > 0 {
		lent.USD = left.USD * fraction
	}
	if s.job.Limits.BudgetTokens > 0 {
		lent.Tokens = max(int64(float64(left.Tokens)*fraction), 1)
	}
	s.shares = append(s.shares, lent)
	return lent
}

// takeBack ends a loan of slots and budget.
func (s *sweep) takeBack(slots int, lent *share) {
	s.busy, s.shares, s.changed = s.busy-slots, without(s.shares, lent), true
}
