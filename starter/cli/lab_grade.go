package cli

import (
	"context"

	"github.com/spf13/cobra"

	"docket/starter/internal/jobs"
	"docket/starter/internal/labjobs"
)

func labGradeCommand() *cobra.Command {
	var grade labjobs.Grade
	cmd := &cobra.Command{
		Use:   "grade RUN_DIR... --tasks TASKS",
		Short: "Grade runs that Docket or another harness made",
		Args:  cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringVar(&grade.Tasks, "tasks", "", "the `DIR` of tasks; only their task.json files are needed")
	cmd.Flags().StringVar(&grade.Results, "results", "", "grade copies of the runs in this `DIR`, and leave the originals alone")
	cmd.Flags().BoolVar(&grade.Force, "force", false, "grade runs that have scores already, and replace those")
	_ = cmd.MarkFlagRequired("tasks") // the flag exists
	return asLabJob(cmd, &grade.Job, func(ctx context.Context, b *labjobs.Builder, args []string) (jobs.Request, error) {
		grade.Runs = args
		return b.Grade(ctx, grade)
	})
}
