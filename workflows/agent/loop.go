package agent

import (
	"cmp"
	"fmt"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"docket/activities/step"
	"docket/activities/turn"
	"docket/schemas"
	"docket/workflows/job"
)

// toolWidth is how many read-only calls run at once.
const toolWidth = 16

var turns *turn.Activities

// stretch is the agent, and what it has spent since its parent last heard.
type stretch struct {
	Agent schemas.Agent `json:"agent"`
	Spent schemas.Usage `json:"spent,omitzero"`
}

type loop struct {
	job   *job.Job
	agent schemas.Agent
}

// loopWorkflow returns when the agent stops, or with no Stop when it has
// reached a delegated call. A failure is part of the result, so that the
// parent learns what was done and spent before it.
func loopWorkflow(ctx workflow.Context, run schemas.Run, from stretch) (stretch, error) {
	j, err := job.Join(ctx, run)
	if err != nil {
		return from, err
	}
	j.Progress.Usage = from.Spent
	l := &loop{job: j, agent: from.Agent}
	for l.agent.Stop == "" && err == nil {
		calls := nextCalls(l.agent.Calls)
		switch {
		case job.Crowded(ctx):
			return stretch{}, workflow.NewContinueAsNewError(ctx, workflowName, run, l.stretch())
		case len(calls) == 0:
			err = l.think(ctx)
		case l.agent.Calls[calls[0]].Delegated:
			return l.stretch(), nil
		default:
			err = l.act(ctx, calls)
		}
	}
	if ctx.Err() != nil {
		return stretch{}, temporal.NewCanceledError(l.stretch())
	}
	if err != nil {
		l.agent.Stop, l.agent.Failure = schemas.StopFailed, new(step.FailureOf(err))
	}
	return l.stretch(), nil
}

func (l *loop) stretch() stretch { return stretch{Agent: l.agent, Spent: l.job.Progress.Usage} }

// nextCalls returns the unanswered calls that may run together: one that
// changes the state, or a row of read-only or of delegated ones.
func nextCalls(calls []schemas.AgentCall) []int {
	var next []int
	for i, call := range calls {
		if call.Result != "" {
			continue
		}
		if len(next) > 0 {
			first := calls[next[0]]
			together := first.Delegated == call.Delegated && (call.Delegated || first.ReadOnly && call.ReadOnly)
			if !together {
				break
			}
		}
		next = append(next, i)
	}
	return next
}

// think takes a turn, or makes room for one.
func (l *loop) think(ctx workflow.Context) error {
	thought, err := l.ask(ctx, fmt.Sprintf("turn %d", l.agent.Turns+1), turns.AskModel)
	if err == nil && thought.Compact {
		_, err = l.ask(ctx, "making room", turns.Compact)
	}
	return err
}

func (l *loop) ask(ctx workflow.Context, phase string, activity any) (turn.Thought, error) {
	l.job.Progress.Phase = phase
	thought, err := job.Ask[turn.Thought](ctx, l.job, l.agent.Model, l.agent.Model.Name+", "+phase, activity, l.job.Run, l.agent)
	if err == nil {
		l.agent = thought.Agent
		l.job.Progress.Done = l.agent.Turns
		l.job.Progress.Usage.Add(thought.Spent)
	}
	return thought, err
}

// act runs tool calls.
func (l *loop) act(ctx workflow.Context, calls []int) error {
	agent, finished := &l.agent, false
	err := job.Each(ctx, len(calls), toolWidth, func(ctx workflow.Context, n int) error {
		call := &agent.Calls[calls[n]]
		name := cmp.Or(call.Tool, "an unknown tool")
		l.job.Progress.Phase = fmt.Sprintf("turn %d, %s", agent.Turns, name)
		outcome, err := job.Step[turn.ToolOutcome](ctx, l.job, name, turns.CallTool, l.job.Run, turn.ToolStep{
			Toolbox: agent.Toolbox, Setup: agent.Setup, State: agent.State, Conversation: agent.Conversation, Index: calls[n],
		})
		call.Result, finished = outcome.Result, finished || outcome.Finish
		if !call.ReadOnly {
			agent.State = cmp.Or(outcome.State, agent.State)
		}
		return err
	})
	if err != nil || !finished {
		return err
	}
	closed, err := job.Step[schemas.Agent](ctx, l.job, "Close the conversation", turns.AddResults, *agent)
	if err == nil {
		*agent, agent.Stop = closed, schemas.StopFinished
	}
	return err
}
