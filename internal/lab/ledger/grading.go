package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"docket/internal/lab/judge"
	"docket/internal/lab/result"
	"docket/internal/store"
	"docket/schemas"
)

// Grading is the verdicts that a run still needs.
type Grading struct {
	Run   int         `json:"run"`
	Sheet schemas.Ref `json:"sheet"`
	Lanes []Lane      `json:"lanes"`
}

// Lane is what one judge has still to be asked about a run.
type Lane struct {
	Judge int   `json:"judge"`
	Items []int `json:"items"`
}

// Len is the number of verdicts needed.
func (g Grading) Len() (n int) {
	for _, lane := range g.Lanes {
		n += len(lane.Items)
	}
	return n
}

// Prepared is a run's Grading, and the number of verdicts that it has already.
type Prepared struct {
	Grading
	Known int `json:"known"`
}

// Prepare makes a run ready for its judges. If they need not be asked, it writes the scores.
func (l *Ledger) Prepare(ctx context.Context, index int, now time.Time) (Prepared, error) {
	p := Prepared{Grading: Grading{Run: index}}
	if l.Input.Judges == 0 {
		return p, nil
	}
	r, err := l.Record(ctx, index)
	if err != nil {
		return p, err
	}
	t, err := l.task(ctx, l.Planned(index).Task)
	if err != nil {
		return p, err
	}
	output, err := store.GetJSON[[]schemas.File](ctx, l.Store, r.Output)
	if err != nil {
		return p, err
	}
	sheet, err := judge.Prepare(ctx, l.Host, t, output, l.Input.JudgeMode)
	if err != nil {
		return p, err
	}
	if p.Sheet, err = l.Store.PutJSON(ctx, sheet); err != nil {
		return p, err
	}
	for j := l.firstJudge(); j < len(l.Run.Models); j++ {
		known, err := l.verdicts(ctx, index, j, sheet)
		if err != nil {
			return p, err
		}
		lane := Lane{Judge: j}
		for i, v := range known.verdicts {
			if v.Decided() || sheet.Items[i].View == "" {
				p.Known++
			} else {
				lane.Items = append(lane.Items, i)
			}
		}
		if len(lane.Items) > 0 {
			p.Lanes = append(p.Lanes, lane)
		}
	}
	if p.Len() == 0 {
		err = l.Score(ctx, Scoring{Run: index, Sheet: p.Sheet, At: now, AllAsked: true}, "")
	}
	return p, err
}

// judged is all that one judge has said about a run.
type judged struct {
	verdicts []judge.Verdict
	usage    schemas.Usage
	// earlier is the grading that another job left in the run's folder.
	earlier result.Scores
}

func (l *Ledger) verdicts(ctx context.Context, index, j int, sheet judge.Sheet) (known judged, err error) {
	if ref := l.Input.Origin.Earlier[index]; ref != "" {
		all, err := store.GetJSON[[]result.Scores](ctx, l.Store, ref)
		if err != nil {
			return known, err
		}
		for _, scores := range all {
			if scores.JudgeModel == l.Run.Models[j].Name && sheet.Made(scores) {
				known.earlier = scores
			}
		}
	}
	earlier := map[string]judge.Verdict{}
	for _, c := range known.earlier.CriteriaResults {
		if c.Decided() {
			earlier[c.ID] = judge.Verdict{Verdict: c.Verdict, Reasoning: c.Reasoning}
		}
	}
	answers, err := gather(ctx, len(sheet.Items), func(ctx context.Context, i int) (answer, error) {
		return optional[answer](ctx, l.Store, Question{Run: index, Judge: j, Item: i}.key(l.Job))
	})
	for i, item := range sheet.Items {
		known.usage.Add(answers[i].Usage)
		known.verdicts = append(known.verdicts, cmp.Or(item.Settled, earlier[item.ID], answers[i].Verdict))
	}
	return known, err
}

// Scoring asks for a run's score files to be written from the verdicts so far.
type Scoring struct {
	Run   int         `json:"run"`
	Sheet schemas.Ref `json:"sheet"`
	At    time.Time   `json:"at"`
	// AllAsked is set when nothing more will be asked in this attempt of the job.
	AllAsked bool `json:"all_asked,omitempty"`
}

// Score writes a run's score files. The cause, if any, is why some calls to a judge got no reply.
func (l *Ledger) Score(ctx context.Context, s Scoring, cause string) error {
	r, err := l.Record(ctx, s.Run)
	if err != nil {
		return err
	}
	sheet, err := store.GetJSON[judge.Sheet](ctx, l.Store, s.Sheet)
	if err != nil {
		return err
	}
	metrics, err := store.GetJSON[result.Metrics](ctx, l.Store, r.Metrics)
	if err != nil {
		return err
	}
	r.Scores, r.Error, r.JudgeUsage, r.Passed = nil, "", schemas.Usage{}, map[string]int{}
	var all []result.Scores
	for j := l.firstJudge(); j < len(l.Run.Models); j++ {
		known, err := l.verdicts(ctx, s.Run, j, sheet)
		if err != nil {
			return err
		}
		known.explain(cause)
		planned := l.Planned(s.Run)
		scores := known.withEarlier(sheet.Score(l.Run.Models[j].Name, known.verdicts, planned.RunID, planned.Task.ID, metrics, s.At))
		if i := slices.IndexFunc(known.verdicts, func(v judge.Verdict) bool { return !v.Decided() }); i >= 0 {
			r.Error = sheet.Items[i].ID + ": " + known.verdicts[i].Reasoning
		}
		all, r.Passed[scores.JudgeModel] = append(all, scores), scores.NPassed
		r.JudgeUsage.Add(known.usage)
	}
	if r.Error != "" {
		if r.Passed = nil; s.AllAsked {
			r.GaveUp = l.Run.Attempt
		}
	}
	w, files := writer{ctx: ctx, ledger: l}, judge.Files(all)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		r.Scores = append(r.Scores, w.file(name, files[name]))
	}
	if w.err != nil {
		return w.err
	}
	return l.save(ctx, s.Run, r)
}

// explain turns each verdict that is absent into an error.
func (known judged) explain(cause string) {
	for i, v := range known.verdicts {
		if v.Verdict == "" {
			known.verdicts[i] = judge.Verdict{Verdict: result.Error, Reasoning: "The judge gave no verdict: " + cmp.Or(cause, "it has not been asked yet")}
		}
	}
}

// withEarlier adds what the judge cost, in this job and the earlier one. Scores that were complete stay as they were.
func (known judged) withEarlier(scores result.Scores) result.Scores {
	if known.earlier.Complete() {
		return known.earlier
	}
	usage := known.usage
	if before := known.earlier.JudgeCost; before != nil {
		usage.Add(schemas.Usage{InputTokens: before.InputTokens, OutputTokens: before.OutputTokens})
		if before.CostUSD == nil {
			usage.UnpricedCalls++
		} else {
			usage.CostUSD += *before.CostUSD
		}
	}
	scores.JudgeCost = &result.JudgeCost{InputTokens: usage.InputTokens, OutputTokens: usage.OutputTokens, CostUSD: costOf(usage)}
	return scores
}
