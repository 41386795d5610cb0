package schemas

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// PricingFilters are what a buyer requires of a subscription. Every bound is inclusive.
type PricingFilters struct {
	MinPrice            *float64      `json:"minPrice,omitempty" jsonschema:"The least that the whole subscription may cost. A subscription with a price on request passes no price filter."`
	MaxPrice            *float64      `json:"maxPrice,omitempty" jsonschema:"The most that the whole subscription may cost. A subscription with a price on request passes no price filter."`
	MaxSubscriptionSize *int          `json:"maxSubscriptionSize,omitempty" jsonschema:"The most items: the plan counts as one, and so does each add-on whatever its quantity."`
	Features            []string      `json:"features,omitempty" jsonschema:"Features that must all be on, by their exact names in the pricing."`
	UsageLimits         UsageMinimums `json:"usageLimits,omitempty" jsonschema:"The least value of each usage limit, by its exact name in the pricing. Use 1 for a yes-or-no limit."`
}

// UsageMinimums maps a usage limit's name to the least value that will do. In
// JSON it is a map, or a list of one-entry maps.
type UsageMinimums map[string]float64

// UnmarshalJSON reads either form. Of two minimums for one limit, the larger holds.
func (m *UsageMinimums) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var entries []map[string]any
	if json.Unmarshal(data, &entries) != nil {
		return errors.New(`usageLimits must map names to numbers, as in {"storageLimit": 10}`)
	}
	*m = nil
	for _, entry := range entries {
		for _, name := range slices.Sorted(maps.Keys(entry)) {
			least, ok := entry[name].(float64)
			if entry[name] == true {
				least, ok = 1, true
			}
			if !ok {
				return fmt.Errorf("the minimum for the usage limit %.80q must be a number", name)
			}
			if *m == nil {
				*m = UsageMinimums{}
			}
			if earlier, repeated := (*m)[name]; !repeated || least > earlier {
				(*m)[name] = least
			}
		}
	}
	return nil
}

// PricingTerms say how a subscription is bought, and so what it costs.
type PricingTerms struct {
	Billing      string `json:"billing,omitempty" jsonschema:"One of the pricing's billing periods, such as annual. The default is monthly. Costs stay in the unit of the prices, usually a month."`
	Seats        int    `json:"seats,omitempty" jsonschema:"How many people need it (default 1). It multiplies every per-user price, and asks as much of a limit on users."`
	RepeatAddOns *bool  `json:"repeat_add_ons,omitempty" jsonschema:"Whether an add-on that extends a limit may be bought many times (default true)."`
}

// PricingQuery is a question for the solver. The zero value asks for the
// cheapest subscription of all, from the native solver.
type PricingQuery struct {
	Filters   PricingFilters `json:"filters,omitzero"`
	Objective string         `json:"objective,omitempty"`
	Solver    string         `json:"solver,omitempty"`
	PricingTerms
}

// The objectives and solvers that a PricingQuery may name.
const (
	Minimize = "minimize"
	Maximize = "maximize"

	SolverNative   = "native"
	SolverMiniZinc = "minizinc"
	SolverChoco    = "choco"
)
