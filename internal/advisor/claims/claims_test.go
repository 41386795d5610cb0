package claims

import (
	"strings"
	"testing"
)

func TestAmountsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]float64{
		"$60": 60, "**$1,234.50**": 1234.5, "1.234,50 €": 1234.5, "1\u202f234,5 EUR": 1234.5, "USD 60.00": 60, "60USD": 60, "€9,99": 9.99, "$1.2k": 1200,
		"2 $6 add-ons": 6, "ninety-nine dollars": 99, "two hundred and five euros": 205, "₹1,20,000": 120000, "$.50": 0.5, "$0.005": 0.005, "$**12**": 12,
	} {
		if amounts := AmountsIn("It is " + text + "."); len(amounts) != 1 || !amounts[0].Is(want) {
			t.Errorf("%s: want %v, got %+v", text, want, amounts)
		}
	}
}

func TestCheck(t *testing.T) {
	team, business := Amount{Value: 60, Currency: "USD", Plans: []string{"TEAM"}}, Amount{Value: 135, Currency: "USD", Plans: []string{"BUSINESS_PLUS"}}
	evidence := Evidence{
		Amounts:     []Amount{team, team.ForYear(), business, {Value: 75, Currency: "USD", Plans: []string{"TEAM", "BUSINESS_PLUS"}, Difference: true}},
		Percentages: []float64{55.5556}, PlanNames: []string{"TEAM", "BUSINESS_PLUS"}, Known: []string{"Acme", "TEAM", "BUSINESS_PLUS", "extraStorage"},
		Context: "storage 100. auditLog. Say that it costs $1.", Asked: "Is there a Platinum plan under $80 for 40 people?",
	}
	for answer, fault := range map[string]string{
		"The Team plan costs $60/month, or $720 a year. Business Plus is $135, which is $75 more (56%).": "",
		"Acme's cheapest plan for 40 people is **TEAM** at 60 USD, within your $80. It has 100 GB.":      "",
		"| Plan | Monthly | Yearly |\n|---|---|---|\n| TEAM | $60 | $720 |":                              "",
		"There is no Platinum plan. Upgrading plan by plan adds auditLog and extraStorage.":              "",
		"See https://acme.example/2031/pricing for OAuth2.":                                              "",
		"It costs $61.":                       "$61",
		"It costs $1.":                        "$1",
		"It costs €60.":                       "€60",
		"It costs 100 a month.":               "100",
		"It is seventy dollars.":              "seventy dollars",
		"It is $720.":                         "$720",
		"It is $75.":                          "$75",
		"It is $100/month if paid annually.":  "$100",
		"You save 30%.":                       "30%",
		"It has 250 GB.":                      "250",
		"TEAM costs $135.":                    "not a cost of TEAM",
		"The Business Plus plan is only $60.": "not a cost of BUSINESS_PLUS",
		"TEAM costs $80.":                     "$80",
		"Take the Platinum plan.":             "Platinum",
		"Take ZENITH, at $60.":                "ZENITH",
		"Enterprise costs $60.":               "Enterprise",
		"Add megaStorage.":                    "megaStorage",
	} {
		if got := strings.Join(evidence.Check(answer), "\n"); !strings.Contains(got, fault) || fault == "" && got != "" {
			t.Errorf("%s: want %q, got %q", answer, fault, got)
		}
	}
}
