package pricing

import (
	"go.temporal.io/sdk/workflow"

	steps "docket/activities/pricing"
	"docket/activities/step"
	"docket/schemas"
	"docket/workflows/job"
)

const pageWorkflowName = "PricingPage"

func extractWorkflow(ctx workflow.Context, run schemas.Run) (schemas.Outcome, error) {
	return job.Main(ctx, run, func(ctx workflow.Context, j *job.Job) (schemas.Outcome, error) {
		return extract(ctx, j, run.Input, false)
	})
}

// extractedPage holds its failure, so that what was spent before it is counted.
type extractedPage struct {
	Result  schemas.Ref      `json:"result,omitempty"`
	Failure *schemas.Failure `json:"failure,omitempty"`
	Usage   schemas.Usage    `json:"usage"`
}

// pageWorkflow is an extraction within a question.
func pageWorkflow(ctx workflow.Context, run schemas.Run, input schemas.Ref) (extractedPage, error) {
	j, err := job.Join(ctx, run)
	if err != nil {
		return extractedPage{}, err
	}
	outcome, err := extract(ctx, j, input, true)
	page := extractedPage{Result: outcome.Result, Usage: j.Progress.Usage}
	if err != nil {
		page.Failure = new(step.FailureOf(err))
	}
	return page, ctx.Err()
}

// extract has the job's first model write the pricing, and its last repair it.
func extract(ctx workflow.Context, j *job.Job, input schemas.Ref, reuse bool) (schemas.Outcome, error) {
	j.Progress.Phase = "Read the page"
	x, err := job.Step[steps.Extraction](ctx, j, j.Progress.Phase, activities.PricingOpenPage, j.Run, input, reuse)
	for err == nil && x.Outcome.Result == "" {
		model := j.Models[0]
		if j.Progress.Phase = "Write the pricing"; x.Draft != "" {
			j.Progress.Phase, model = "Repair the pricing", j.Models[len(j.Models)-1]
		}
		x, err = job.Ask[steps.Extraction](ctx, j, model, j.Progress.Phase, activities.PricingDraft, j.Run, model, x)
		j.Progress.Usage.Add(x.Usage)
	}
	return x.Outcome, err
}
