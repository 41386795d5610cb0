// Package job is what the workflows of every kind of job share: progress, the
// record of how the job ended, and the way to run steps, model calls and children.
package job

import (
	"go.temporal.io/sdk/workflow"

	"docket/activities/record"
	"docket/activities/step"
	"docket/schemas"
)

var records *record.Activities

// Job is one workflow's view of its job. The workflow keeps Progress up to date.
type Job struct {
	schemas.Run
	Progress schemas.Progress
}

// Join starts a child workflow's part in a job, and answers its progress query.
func Join(ctx workflow.Context, run schemas.Run) (*Job, error) {
	j := &Job{Run: run}
	return j, workflow.SetQueryHandler(ctx, schemas.QueryProgress, func() (schemas.Progress, error) { return j.Progress, nil })
}

// Main is the body of a job's root workflow. It keeps Limits current while
// work runs, and then records how the job ended.
func Main(ctx workflow.Context, run schemas.Run, work func(workflow.Context, *Job) (schemas.Outcome, error)) (schemas.Outcome, error) {
	j, err := Join(ctx, run)
	if err != nil {
		return schemas.Outcome{}, err
	}
	workflow.Go(ctx, func(ctx workflow.Context) {
		for signals := workflow.GetSignalChannel(ctx, schemas.SignalLimits); ; {
			var limits schemas.JobLimits
			signals.Receive(ctx, &limits)
			j.Limits = limits
		}
	})
	outcome, err := work(ctx, j)
	if ctx.Err() != nil && (err != nil || outcome.Stopped != "") {
		err = ctx.Err()
	}
	if workflow.IsContinueAsNewError(err) {
		return outcome, err
	}
	var failure *schemas.Failure
	if err != nil {
		failure = new(step.FailureOf(err))
	}
	lasting, _ := workflow.NewDisconnectedContext(ctx)
	if _, recordErr := Step[any](lasting, j, "Record the result", records.RecordEnd, j.Run, j.Progress, outcome, failure); err == nil {
		err = recordErr
	}
	return outcome, err
}

// Crowded reports whether the workflow should continue as new, well inside
// Temporal's limit of 51,200 events.
func Crowded(ctx workflow.Context) bool {
	info := workflow.GetInfo(ctx)
	return info.GetContinueAsNewSuggested() || info.GetCurrentHistoryLength() > 10_000
}

// Each calls do for 0 to n-1, at most width at once. After an error it starts
// no more, waits for those that are running, and returns the error of the lowest index.
func Each(ctx workflow.Context, n, width int, do func(ctx workflow.Context, i int) error) error {
	var failure error
	next, failedAt := 0, n
	group := workflow.NewWaitGroup(ctx)
	for range min(n, max(width, 1)) {
		group.Go(ctx, func(ctx workflow.Context) {
			for next < n && failure == nil {
				i := next
				next++
				if err := do(ctx, i); err != nil && i < failedAt {
					failure, failedAt = err, i
				}
			}
		})
	}
	group.Wait(ctx)
	return failure
}
