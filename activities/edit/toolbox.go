package edit

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"docket/activities/turn"
	word "docket/internal/docx/edit"
	"docket/internal/drafting"
	"docket/internal/fault"
	"docket/internal/knowledge"
	"docket/internal/playbook"
	"docket/internal/pricing/analyst"
	"docket/internal/store"
	"docket/internal/tool"
	"docket/schemas"
)

// ToolboxName is what a worker registers the Toolbox as.
const ToolboxName = "edit"

type role string

const (
	roleCoordinator role = "coordinator"
	roleEditor      role = "editor"
	// A reviewer is a sub-agent with a rule, and a helper one with a task from the editor.
	roleReviewer role = "reviewer"
	roleHelper   role = "helper"
)

// setup is what does not change about an agent.
type setup struct {
	Matter schemas.Ref `json:"matter"`
	Role   role        `json:"role"`
	// Name is a reviewer's rule, or what the editor called a helper.
	Name string `json:"name,omitempty"`
}

// workbench is what one tool call works on, and what it leaves.
type workbench struct {
	*Activities
	setup
	matter *matter
	state  schemas.Ref
	finish bool
}

// Toolbox is the tools of every agent of an edit job. It is not an activity.
type Toolbox struct{ Activities *Activities }

func (t Toolbox) workbench(ctx context.Context, ref schemas.Ref) (*workbench, error) {
	s, err := store.GetJSON[setup](ctx, t.Activities.env.Store, ref)
	if err != nil {
		return nil, err
	}
	m, err := t.Activities.matter(ctx, s.Matter)
	return &workbench{Activities: t.Activities, setup: s, matter: m}, err
}

// Tools lists an agent's tools.
func (t Toolbox) Tools(ctx context.Context, ref schemas.Ref) ([]turn.Spec, error) {
	w, err := t.workbench(ctx, ref)
	if err != nil {
		return nil, err
	}
	specs := turn.Specs(w.tools())
	if w.Role == roleEditor {
		spawn := turn.Specs(tool.Set[*[]task]{spawnTool})[0]
		spawn.Delegated = true
		specs = append(specs, spawn)
	}
	return specs, nil
}

// Call runs one of them.
func (t Toolbox) Call(ctx context.Context, call turn.Call) (turn.Result, error) {
	w, err := t.workbench(ctx, call.Setup)
	if err != nil {
		return turn.Result{}, fault.Outage(err)
	}
	w.state = call.State
	text, err := w.tools().Call(ctx, w, call.Name, call.Args)
	return turn.Result{Text: text, State: w.state, Finish: w.finish}, err
}

func (w *workbench) tools() tool.Set[*workbench] {
	var set tool.Set[*workbench]
	switch w.Role {
	case roleCoordinator:
		set = slices.Clone(coordinatorTools)
	case roleEditor:
		if set = wordTools(); len(w.matter.Documents) == 0 {
			set = append(set, writeTool)
		}
	default:
		// A merge carries tracked changes and comments, and a decision on an earlier one is neither.
		set = slices.DeleteFunc(wordTools(), func(def tool.Def[*workbench]) bool { return slices.Contains(editorsOwn, def.Name) })
		if w.Role == roleReviewer {
			set = append(set, reportTool)
		}
	}
	if w.matter.Library != "" {
		set = append(set, tool.Lend(knowledge.Tools, (*workbench).library)...)
	}
	if w.matter.Web {
		set = append(set, tool.Adapt(knowledge.WebTools, func(w *workbench) knowledge.Web { return knowledge.Web{Store: w.env.Store, Job: w.matter.Job} })...)
	}
	if len(w.matter.Brief.Pricings) > 0 {
		set = append(set, tool.Adapt(analyst.Tools, func(w *workbench) *analyst.Analyst { return &analyst.Analyst{Local: w.priceList, PageSize: 5} })...)
	}
	return set
}

var editorsOwn = []string{"accept_changes", "reject_changes", "resolve_comment"}

func (w *workbench) library(ctx context.Context) (*knowledge.Library, error) {
	return w.libraries.Get(ctx, w.matter.Library)
}

// priceList reads only the user's own sources, so that the pricing tools fetch no address of the model's making.
func (w *workbench) priceList(ctx context.Context, name string) ([]byte, error) {
	sources, err := store.GetJSON[[]schemas.Source](ctx, w.env.Store, w.matter.Given)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(sources, func(s schemas.Source) bool { return s.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("pricing_url must be the name of a price list among the sources: %s", strings.Join(w.matter.Brief.Pricings, ", "))
	}
	return w.env.Store.Get(ctx, sources[i].Ref)
}

// copy is the agent's working copy. If it cannot be had, that is no fault of the model's.
func (w *workbench) copy(ctx context.Context) (*drafting.Copy, error) {
	c, err := w.copies.Get(ctx, w.state)
	return c, fault.Outage(err)
}

// wordTools are the Word engine's tools, on the agent's working copy.
func wordTools() tool.Set[*workbench] {
	set := tool.Lend(word.Tools, func(w *workbench, ctx context.Context) (*word.Session, error) {
		c, err := w.copy(ctx)
		if err != nil {
			return nil, err
		}
		return c.Session(), nil
	})
	for i, def := range set {
		if !def.ReadOnly {
			set[i].Run = func(ctx context.Context, w *workbench, args json.RawMessage) (string, error) {
				return w.edit(ctx, def.Name, args)
			}
		}
	}
	return set
}

// edit adds a call to the working copy's log.
func (w *workbench) edit(ctx context.Context, name string, args json.RawMessage) (string, error) {
	c, err := w.copy(ctx)
	if err != nil {
		return "", err
	}
	if len(strings.TrimSpace(string(args))) == 0 {
		args = json.RawMessage("{}")
	}
	c, text, err := w.copies.Call(ctx, c, drafting.Call{Tool: name, Args: args, Source: w.Name}, playbook.NewGuard(w.matter.standingRules(), c.Reasons()...))
	if err == nil {
		w.state = c.State
	}
	return text, err
}

type writeArgs struct {
	Markdown string `json:"markdown" jsonschema:"The whole document, in GitHub's Markdown, with tables and [^1] footnotes. Clause numbers typed in sequence ('## 1. Fees', '1.1 Text', '(a) text') become automatic ones."`
}

var writeTool = tool.New("write_document", "Write the new document, in place of whatever is there. For smaller changes afterwards, use the other tools.",
	func(ctx context.Context, w *workbench, args writeArgs) (string, error) {
		c, err := w.draft(ctx, w.matter, args.Markdown)
		if err != nil {
			return "", err
		}
		w.state = c.State
		return strings.Join(append([]string{"Written."}, c.Proofread()...), "\n"), nil
	})

type reportArgs struct {
	Status    string `json:"status" jsonschema:"met (it complied already), changed, clause_added or needs_person"`
	Quote     string `json:"quote,omitempty" jsonschema:"The words that show it, from one paragraph as it now reads. Leave it out only where the point is that there is no such clause."`
	Paragraph string `json:"paragraph,omitempty" jsonschema:"The id of the paragraph quoted."`
	Position  string `json:"position,omitempty" jsonschema:"Which position the wording now reaches: preferred, fallback or unacceptable."`
	Note      string `json:"note" jsonschema:"One or two sentences for our own lawyer: what you found, and what is left to decide."`
}

var reportTool = tool.New("report_rule", "Report how the document stands with your rule, after any edits. The report is private to our side.",
	func(ctx context.Context, w *workbench, args reportArgs) (string, error) {
		status := schemas.RuleStatus(args.Status)
		if !slices.Contains([]schemas.RuleStatus{schemas.RuleMet, schemas.RuleChanged, schemas.RuleClauseAdded, schemas.RuleNeedsPerson}, status) {
			return "", fmt.Errorf("the status must be met, changed, clause_added or needs_person, not %.40q", status)
		}
		if !slices.Contains([]string{"", "preferred", "fallback", "unacceptable"}, args.Position) {
			return "", fmt.Errorf("the position must be preferred, fallback or unacceptable, or left out, not %.40q", args.Position)
		}
		c, err := w.copy(ctx)
		if err != nil {
			return "", err
		}
		c, err = w.copies.Claim(ctx, c, schemas.RuleReport{Rule: w.Name, Status: status, Position: args.Position, Paragraph: args.Paragraph, Quote: args.Quote, Note: args.Note})
		if err != nil {
			return "", err
		}
		w.state = c.State
		return "Recorded.", nil
	})
