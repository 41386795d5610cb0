package schemas

import (
	"encoding/json"
	"fmt"
	"strings"
)

// PricingItem is one subscription and what it costs.
type PricingItem struct {
	Subscription  Subscription       `json:"subscription"`
	Cost          *float64           `json:"cost" jsonschema:"The total, exact to the cent. It is null when a price is on request."`
	Currency      string             `json:"currency"`
	Billing       string             `json:"billing" jsonschema:"The billing period that cost and lines are for."`
	Lines         []PricingLine      `json:"lines"`
	CostByBilling map[string]float64 `json:"costByBilling,omitempty" jsonschema:"The cost under each billing period, in the same unit as cost: annual is the monthly rate when paying by the year."`
	Warnings      []string           `json:"warnings,omitempty"`
}

// Subscription is a plan with add-ons, and what they give together.
type Subscription struct {
	Plan        string            `json:"plan,omitempty" jsonschema:"Absent when the pricing has no plans."`
	AddOns      []string          `json:"addOns"`
	Quantities  map[string]int64  `json:"quantities" jsonschema:"How many of each add-on."`
	Features    []string          `json:"features"`
	UsageLimits []map[string]any  `json:"usageLimits" jsonschema:"One-entry maps, for the limits that are not zero. No limit is the text Infinity in subscriptions, and a number of 1e8 or more in optimal."`
	Unlimited   []string          `json:"unlimited,omitempty" jsonschema:"The usage limits that have no limit."`
	Values      map[string]string `json:"values,omitempty" jsonschema:"What the pricing says of each feature or limit that is on and is more than a yes or a no."`
}

// PricingLine is one row of the bill.
type PricingLine struct {
	Name      string   `json:"name"`
	Unit      string   `json:"unit"`
	Price     *float64 `json:"price" jsonschema:"The price of one. It is null when the price is on request."`
	PriceText string   `json:"priceText,omitempty" jsonschema:"What the pricing says in place of a price, such as Contact Sales."`
	Quantity  int64    `json:"quantity" jsonschema:"How many times the price is paid, seats included."`
	Cost      *float64 `json:"cost"`
}

// PricingOutcome is the part that every solver result has.
type PricingOutcome struct {
	Solver   string   `json:"solver" jsonschema:"The solver that answered: native, minizinc, choco or external."`
	Error    string   `json:"error,omitempty" jsonschema:"Why there is no answer."`
	Conflict []string `json:"conflict,omitempty" jsonschema:"A smallest set of requirements that cannot be met together."`
	Notes    []string `json:"notes,omitempty"`
}

// OptimalResult is the best subscription for a query.
type OptimalResult struct {
	Optimal       *PricingItem  `json:"optimal"`
	Alternatives  []PricingItem `json:"alternatives" jsonschema:"The best subscription of each other plan, the best first."`
	Unpriced      []string      `json:"unpriced" jsonschema:"The plans and add-ons with a price on request that are in some subscription that qualifies."`
	UnpricedItems []PricingItem `json:"unpricedItems,omitempty" jsonschema:"For each plan that qualifies only at a price on request, a subscription that does."`
	Proven        bool          `json:"proven" jsonschema:"False when the answer is the best found and a better one may exist."`
	PricingOutcome
}

// SubscriptionsResult is one page of the subscriptions that meet a query.
type SubscriptionsResult struct {
	Subscriptions   []PricingItem `json:"subscriptions"`
	Cardinality     json.Number   `json:"cardinality" jsonschema:"How many there are in all."`
	CardinalityText string        `json:"cardinalityText" jsonschema:"The same number as text, for readers that would round it."`
	NextOffset      int           `json:"nextOffset,omitempty" jsonschema:"The offset of the next page, when there is one."`
	PricingOutcome
}

// ValidateResult is everything that is wrong with a pricing.
type ValidateResult struct {
	Valid    bool             `json:"valid"`
	Error    *string          `json:"error" jsonschema:"The first error, or null."`
	Findings []PricingFinding `json:"findings"`
	Solver   string           `json:"solver"`
	Notes    []string         `json:"notes,omitempty"`
}

// PricingFinding is one fault in a pricing.
type PricingFinding struct {
	Code     string `json:"code"`
	Severity string `json:"severity" jsonschema:"error or warning"`
	Message  string `json:"message"`
	Line     int    `json:"line"`
}

// The severities of a PricingFinding. Only an error makes a pricing invalid.
const (
	PricingError   = "error"
	PricingWarning = "warning"
)

// PricingSummary counts what a pricing has.
type PricingSummary struct {
	SaaSName string `json:"saasName"`
	Currency string `json:"currency"`

	Features            int `json:"numberOfFeatures"`
	InformationFeatures int `json:"numberOfInformationFeatures"`
	IntegrationFeatures int `json:"numberOfIntegrationFeatures"`
	DomainFeatures      int `json:"numberOfDomainFeatures"`
	AutomationFeatures  int `json:"numberOfAutomationFeatures"`
	ManagementFeatures  int `json:"numberOfManagementFeatures"`
	GuaranteeFeatures   int `json:"numberOfGuaranteeFeatures"`
	SupportFeatures     int `json:"numberOfSupportFeatures"`
	PaymentFeatures     int `json:"numberOfPaymentFeatures"`

	APIIntegrations              int `json:"numberOfIntegrationApiFeatures"`
	ExtensionIntegrations        int `json:"numberOfIntegrationExtensionFeatures"`
	IdentityProviderIntegrations int `json:"numberOfIntegrationIdentityProviderFeatures"`
	WebSaaSIntegrations          int `json:"numberOfIntegrationWebSaaSFeatures"`
	MarketplaceIntegrations      int `json:"numberOfIntegrationMarketplaceFeatures"`
	ExternalDeviceIntegrations   int `json:"numberOfIntegrationExternalDeviceFeatures"`

	BotAutomations       int `json:"numberOfBotAutomationFeatures"`
	FilteringAutomations int `json:"numberOfFilteringAutomationFeatures"`
	TrackingAutomations  int `json:"numberOfTrackingAutomationFeatures"`
	TaskAutomations      int `json:"numberOfTaskAutomationFeatures"`

	UsageLimits             int `json:"numberOfUsageLimits"`
	RenewableUsageLimits    int `json:"numberOfRenewableUsageLimits"`
	NonRenewableUsageLimits int `json:"numberOfNonRenewableUsageLimits"`

	Plans             int `json:"numberOfPlans"`
	FreePlans         int `json:"numberOfFreePlans"`
	PaidPlans         int `json:"numberOfPaidPlans"`
	UnpricedPlans     int `json:"numberOfUnpricedPlans" jsonschema:"Paid plans whose price is on request."`
	AddOns            int `json:"numberOfAddOns"`
	ReplacementAddOns int `json:"numberOfReplacementAddons"`
	ExtensionAddOns   int `json:"numberOfExtensionAddons"`

	MinSubscriptionPrice *float64 `json:"minSubscriptionPrice" jsonschema:"The lowest price of a plan, without add-ons. It is null when no plan states one."`
	MaxSubscriptionPrice *float64 `json:"maxSubscriptionPrice" jsonschema:"The highest stated price of a plan, without add-ons."`
}

// String names what is bought, as in "TEAM + 3 × extraStorage + audit".
func (s Subscription) String() string {
	var parts []string
	if s.Plan != "" {
		parts = append(parts, s.Plan)
	}
	for _, name := range s.AddOns {
		if quantity := s.Quantities[name]; quantity > 1 {
			name = fmt.Sprintf("%d × %s", quantity, name)
		}
		parts = append(parts, name)
	}
	return strings.Join(parts, " + ")
}
