package lab

import (
	"slices"

	"go.temporal.io/sdk/workflow"

	"docket/schemas"
)

func crowded(ctx workflow.Context) bool {
	return workflow.GetInfo(ctx).GetCurrentHistoryLength() > longHistory
}

// crew is a workflow's coroutines, which tell its main loop when to look again.
type crew struct {
	running int
	changed bool
}

// lasting outlives a cancellation, for saving what has been paid for.
func lasting(ctx workflow.Context) workflow.Context {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	return ctx
}

func (c *crew) start(ctx workflow.Context, do func(workflow.Context)) {
	c.running++
	workflow.Go(ctx, func(ctx workflow.Context) {
		do(ctx)
		c.running, c.changed = c.running-1, true
	})
}

func (c *crew) await(ctx workflow.Context, also func() bool) {
	c.changed = false
	_ = workflow.Await(lasting(ctx), func() bool { return c.changed || also() }) // only a cancellation is an error
}

// outages counts the calls in a row that found a provider down.
type outages int

// fatal reports whether a failure would meet every other call too. It is told of successes, as nil.
func (o *outages) fatal(failure *schemas.Failure) bool {
	switch {
	case failure == nil:
		*o = 0
		return false
	case failure.Kind == schemas.FailUnavailable:
		*o++
		return *o >= patience
	}
	return failure.Kind != schemas.FailRequest && failure.Kind != schemas.FailOverflow && failure.Kind != schemas.FailOther
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(list, func(other T) bool { return other == item })
}
