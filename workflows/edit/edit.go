// Package edit is the drafting job: prepare the matter, settle what its
// documents share, work on each of them, and put the results together.
package edit

import (
	"fmt"

	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"docket/activities/edit"
	"docket/activities/step"
	"docket/schemas"
	"docket/workflows/agent"
	"docket/workflows/job"
)

// Workflow is the name of the job's root workflow.
const Workflow = "Edit"

const documentWorkflow = "EditDocument"

var steps *edit.Activities

// Register adds the job's workflows to a worker.
func Register(r worker.WorkflowRegistry) {
	r.RegisterWorkflowWithOptions(editJob, workflow.RegisterOptions{Name: Workflow})
	r.RegisterWorkflowWithOptions(editOneOfMany, workflow.RegisterOptions{Name: documentWorkflow})
}

func editJob(ctx workflow.Context, run schemas.Run) (schemas.Outcome, error) {
	return job.Main(ctx, run, editAll)
}

func editAll(ctx workflow.Context, j *job.Job) (schemas.Outcome, error) {
	j.Progress.Phase = "reading the files"
	plan, err := job.Step[edit.Plan](ctx, j, "Prepare the matter", steps.PrepareEdit, j.Run)
	if err == nil && plan.Coordinator != nil {
		plan, err = coordinate(ctx, j, plan)
	}
	if err != nil {
		return schemas.Outcome{}, err
	}
	done := make([]edit.Done, plan.Documents)
	if plan.Documents == 1 {
		done[0].Result, err = editDocument(ctx, j, plan, 0)
	} else {
		err = editMany(ctx, j, plan, done)
	}
	if err != nil {
		return schemas.Outcome{}, err
	}
	return job.Step[schemas.Outcome](ctx, j, "Put the results together", steps.ConcludeEdit, plan, done, j.Progress.Usage)
}

// coordinate has one agent settle what must be the same in every document.
func coordinate(ctx workflow.Context, j *job.Job, plan edit.Plan) (edit.Plan, error) {
	j.Progress.Phase = "settling what the documents share"
	coordinator, err := agent.Run(ctx, j, *plan.Coordinator, nil)
	if err != nil {
		return plan, err
	}
	return job.Step[edit.Plan](ctx, j, "Record the shared plan", steps.RecordSharedPlan, plan, coordinator)
}

// editMany gives each document a child workflow. One that fails does not stop the others.
func editMany(ctx workflow.Context, j *job.Job, plan edit.Plan, done []edit.Done) error {
	j.Progress.Phase, j.Progress.Total = "working on the documents", len(done)
	return job.Each(ctx, len(done), plan.DocumentWidth, func(ctx workflow.Context, i int) error {
		report, err := job.Child[childReport](ctx, j, fmt.Sprintf("document-%d", i+1), documentWorkflow, plan, i)
		j.Progress.Usage.Add(report.Spent)
		j.Progress.Done++
		if done[i] = report.Done; err == nil && report.Failure != nil && stopsTheJob(*report.Failure) {
			err = step.Fail(*report.Failure)
		}
		return err
	})
}

// childReport carries a failure as a result, so that the parent learns what was spent.
type childReport struct {
	edit.Done
	Spent schemas.Usage `json:"spent,omitzero"`
}

func editOneOfMany(ctx workflow.Context, run schemas.Run, plan edit.Plan, index int) (childReport, error) {
	j, err := job.Join(ctx, run)
	if err != nil {
		return childReport{}, err
	}
	var report childReport
	if report.Result, err = editDocument(ctx, j, plan, index); err != nil {
		report.Failure = new(step.FailureOf(err))
	}
	report.Spent = j.Progress.Usage
	return report, ctx.Err()
}

// stopsTheJob reports whether every other part of the job would fail in the same way.
func stopsTheJob(failure schemas.Failure) bool {
	return failure.Kind == schemas.FailAccess || failure.Kind == schemas.FailStore || failure.Kind == schemas.FailCancelled
}
