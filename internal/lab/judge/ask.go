package judge

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"docket/internal/fence"
	"docket/internal/lab/result"
	"docket/internal/llm"
	"docket/schemas"
)

//go:embed prompt.txt
var prompt string

// PromptVersion changes whenever the prompt or its layout does. A test holds it to that.
const PromptVersion = "docket-1"

// Reasoning comes first, so that the model has reasoned before it decides.
var verdictFormat = llm.Format{Name: "verdict", Schema: json.RawMessage(`{"type":"object",` +
	`"properties":{"reasoning":{"type":"string"},"verdict":{"type":"string","enum":["pass","fail"]}},` +
	`"required":["reasoning","verdict"],"additionalProperties":false}`)}

// Verdict is a pass, a fail or an error, and why.
type Verdict struct {
	Verdict   string `json:"verdict"`
	Reasoning string `json:"reasoning"`
}

// Decided reports whether the verdict is a pass or a fail.
func (v Verdict) Decided() bool { return v.Verdict == result.Pass || v.Verdict == result.Fail }

// Request asks for a verdict on one criterion. The view comes before all that
// differs between criteria, so that the provider's prompt cache covers it.
// Again is set after a reply that was no verdict.
func Request(title, view string, c schemas.Criterion, again bool) llm.Request {
	criterion := c.Title + "\n\n" + c.MatchCriteria
	if again {
		criterion += "\n\nAnswer with the JSON object alone."
	}
	text := fmt.Sprintf("%s\n\nThe task was: %s\n\n%s", view, title, fence.Data("criterion", criterion))
	return llm.Request{
		Messages: []llm.Message{{Role: llm.System, Text: prompt}, {Role: llm.User, Text: text}},
		Format:   &verdictFormat, Temperature: new(0.0),
	}
}

// Parse reads a reply. Only a reply that is one JSON object counts: a verdict
// found inside prose could be one that the judge was quoting from the deliverable.
func Parse(reply llm.Reply) Verdict {
	if thought, ok := strings.CutPrefix(strings.TrimSpace(reply.Text), "<think>"); ok {
		_, reply.Text, _ = strings.Cut(thought, "</think>")
	}
	var v Verdict
	err := reply.Decode(&v)
	if v.Verdict = strings.ToLower(strings.TrimSpace(v.Verdict)); err != nil || !v.Decided() {
		return Verdict{result.Error, fmt.Sprintf("The judge's reply was not a verdict: %.300q", reply.Text)}
	}
	return v
}
