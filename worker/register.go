package worker

import (
	sdk "go.temporal.io/sdk/worker"

	"docket/activities/record"
	"docket/activities/step"
	"docket/activities/turn"
	"docket/workflows/agent"
)

// RegisterWorkflows adds every workflow to a worker or a replayer.
func RegisterWorkflows(r sdk.WorkflowRegistry) {
	agent.Register(r)
}

// newActivities returns the structs whose methods are the activities, made once
// for each process. A method's name is its activity's, so none may repeat.
func newActivities(env *step.Env) []any {
	toolboxes := map[string]turn.Toolbox{}
	all := []any{&record.Activities{Env: env}, &turn.Activities{Env: env, Toolboxes: toolboxes}}

	return all
}
