package worker

import (
	sdk "go.temporal.io/sdk/worker"

	labsteps "docket/activities/lab"
	"docket/activities/record"
	"docket/activities/step"
	"docket/activities/turn"
	"docket/internal/lab/ledger"
	"docket/workflows/agent"
	"docket/workflows/lab"
)

// RegisterWorkflows adds every workflow to a worker or a replayer.
func RegisterWorkflows(r sdk.WorkflowRegistry) {
	agent.Register(r)
	lab.Register(r)
}

// newActivities returns the structs whose methods are the activities, made once
// for each process. A method's name is its activity's, so none may repeat.
func newActivities(env *step.Env) []any {
	toolboxes := map[string]turn.Toolbox{}
	all := []any{&record.Activities{Env: env}, &turn.Activities{Env: env, Toolboxes: toolboxes}}

	benchmark := labsteps.New(env)
	all, toolboxes[ledger.Toolbox] = append(all, benchmark), labsteps.Toolbox{Activities: benchmark}

	return all
}
