package e2e

import (
	"strings"
	"testing"

	"docket/internal/llm/llmtest"
	"docket/samples"
)

func TestWorkspaceAnswersAndExploresAPricing(t *testing.T) {
	needBrowser(t)
	s, model := newSite(t).withModel(func(r llmtest.Request) llmtest.Reply {
		if r.Format == "plan" {
			return llmtest.Say(`{"actions": [{"name": "optimal", "objective": "minimize", "seats": 20,
				"filters": {"features": ["singleSignOn"], "usageLimits": {"storage": 300}}}], "requires_uploaded_yaml": false, "use_pricing2yaml_spec": false}`)
		}
		return llmtest.Say("Buy **TEAM** with securityPack and extraStorage, for 280 USD a month. <b onclick=x>Cheapest.</b>")
	})
	pricing, err := samples.Files.ReadFile("pricing/quillpad-2025.yml")
	s.check(err)
	s.write("quillpad.yml", pricing)
	s.write("faulty.yml", []byte(strings.NewReplacer(
		"saasName: Quillpad", "saasName: "+hostileText, "Write and share documents.", hostileText, "versionHistory: {value", "versionHistroy: {value",
	).Replace(string(pricing))))
	s.serve().browse("pricing.js", hostileText)
	if model.Count() != 2 {
		t.Errorf("want a plan and an answer from the model, and no call for exploring; got %d calls", model.Count())
	}
}
