// Package agent is the one agent loop: ask the model, run its tool calls, and
// go round until it answers or meets a limit.
package agent

import (
	"errors"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"docket/activities/step"
	"docket/schemas"
	"docket/workflows/job"
)

const workflowName = "Agent"

// Register adds the loop to a worker.
func Register(r worker.WorkflowRegistry) {
	r.RegisterWorkflowWithOptions(loopWorkflow, workflow.RegisterOptions{Name: workflowName})
}

// Delegate answers the calls to delegated tools that stand side by side in the
// agent's last reply, whose arguments are in conversation.LastReply. It must
// set the Result of each of those Calls, and may change the agent's State.
type Delegate func(ctx workflow.Context, agent *schemas.Agent, calls []int) error

// Run runs an agent as a child workflow until it stops, and adds what it spent
// to the job's progress. The agent comes back as far on as it got, even with
// an error. To go on after a stop, raise its limit or append to its
// conversation, and run it again. Without delegated tools, delegate may be nil.
func Run(ctx workflow.Context, j *job.Job, agent schemas.Agent, delegate Delegate) (schemas.Agent, error) {
	agent.Stop, agent.Failure = "", nil
	for {
		done, err := job.Child[stretch](ctx, j, agent.Name, workflowName, stretch{Agent: agent})
		if cancelled, ok := errors.AsType[*temporal.CanceledError](err); ok {
			_ = cancelled.Details(&done) // there are none if it never started
		}
		j.Progress.Usage.Add(done.Spent)
		if done.Agent.Conversation != "" {
			agent = done.Agent
		}
		switch {
		case err != nil:
			return agent, err
		case agent.Stop == schemas.StopFailed:
			return agent, step.Fail(*agent.Failure)
		case agent.Stop != "":
			return agent, nil
		}
		if err := delegate(ctx, &agent, nextCalls(agent.Calls)); err != nil {
			return agent, err
		}
	}
}
