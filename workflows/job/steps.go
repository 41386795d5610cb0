package job

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"docket/activities/step"
	"docket/schemas"
)

// options leave the end of retries to the step's own error, which says whether
// it is final. The attempts here bound an outage, to about twenty minutes.
func options(queue, summary string) workflow.ActivityOptions {
	return workflow.ActivityOptions{
		TaskQueue: queue, Summary: short(summary),
		StartToCloseTimeout: 24 * time.Hour, HeartbeatTimeout: step.HeartbeatTimeout,
		RetryPolicy: &temporal.RetryPolicy{InitialInterval: 500 * time.Millisecond, MaximumInterval: 20 * time.Second, MaximumAttempts: 64},
	}
}

// short keeps a summary under Temporal's limit of 400 bytes.
func short(summary string) string {
	return strings.ToValidUTF8(summary[:min(len(summary), 150)], "")
}

func execute[T any](ctx workflow.Context, o workflow.ActivityOptions, activity any, args []any) (T, error) {
	var result T
	err := workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, o), activity, args...).Get(ctx, &result)
	return result, err
}

// Step runs an activity that calls no model. The summary shows in the Temporal
// UI, and like the arguments and the result it must hold no text of the user's.
func Step[T any](ctx workflow.Context, j *Job, summary string, activity any, args ...any) (T, error) {
	return execute[T](ctx, options(j.Queue, summary), activity, args)
}

// Ask runs an activity that calls a model, on a worker that is set up for the
// model's endpoint. While the job is paused, it waits.
func Ask[T any](ctx workflow.Context, j *Job, model schemas.Model, summary string, activity any, args ...any) (T, error) {
	for {
		result, err := execute[T](ctx, options(j.ModelQueue(model), summary), activity, args)
		if err == nil || step.FailureOf(err).Kind != schemas.FailPaused {
			return result, err
		}
		waiting := options(j.Queue, "Paused")
		waiting.RetryPolicy.MaximumAttempts = 0
		if _, err := execute[any](ctx, waiting, records.AwaitResume, []any{j.Job}); err != nil {
			return result, err
		}
	}
}

// Child runs a child workflow, whose first argument is its own schemas.Run,
// and shows it in the job's progress meanwhile. Its name must be the same when
// the job is started again, since stored replies are found by it, and must
// differ from those of the children running beside it. The caller adds the
// child's usage to Progress.
func Child[T any](ctx workflow.Context, j *Job, name string, child any, args ...any) (T, error) {
	run := j.Run
	run.Path = j.Path + "/" + name
	id := childID(run)
	j.Progress.Children = append(j.Progress.Children, schemas.Child{WorkflowID: id, Name: name})
	defer func() {
		j.Progress.Children = slices.DeleteFunc(j.Progress.Children, func(c schemas.Child) bool { return c.WorkflowID == id })
	}()
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID: id, TaskQueue: j.Queue, StaticSummary: short(name), WaitForCancellation: true,
		TypedSearchAttributes: inheritedAttributes(ctx),
	})
	var result T
	err := workflow.ExecuteChildWorkflow(ctx, child, append([]any{run}, args...)...).Get(ctx, &result)
	return result, err
}

// childID holds the attempt, because the children of the last one may still be closing.
func childID(run schemas.Run) string {
	id := run.Job + run.Path
	if run.Attempt > 1 {
		id = path.Join(run.Job, fmt.Sprintf("attempt-%d", run.Attempt)) + run.Path
	}
	const longest = 200 // SQL databases keep 255 bytes
	if len(id) > longest {
		sum := sha256.Sum256([]byte(id))
		id = fmt.Sprintf("%s-%x", strings.ToValidUTF8(id[:longest], ""), sum[:8])
	}
	return id
}

func inheritedAttributes(ctx workflow.Context) temporal.SearchAttributes {
	var updates []temporal.SearchAttributeUpdate
	for _, name := range schemas.Attributes() {
		key := temporal.NewSearchAttributeKeyKeyword(name)
		if value, ok := workflow.GetTypedSearchAttributes(ctx).GetKeyword(key); ok {
			updates = append(updates, key.ValueSet(value))
		}
	}
	return temporal.NewSearchAttributes(updates...)
}
