package edit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"docket/internal/brief"
	"docket/internal/conversation"
	"docket/internal/drafting"
	"docket/internal/store"
	"docket/internal/tool"
	"docket/schemas"
)

// mostTasks bounds the sub-agents that an editor starts in one turn.
const mostTasks = 32

type task struct {
	Name        string `json:"name" jsonschema:"a word or two that tell it from the others"`
	Instruction string `json:"instruction" jsonschema:"all that it needs to know; it sees the document and the user's request, but not this conversation"`
}

type spawnArgs struct {
	Tasks []task `json:"tasks"`
}

// spawnTool only reads its arguments: the workflow runs the sub-agents.
var spawnTool = tool.New("spawn_subagents", "Have sub-agents do separate tasks at once, each on its own copy of the document. "+
	"Their edits are merged into yours, and you are shown any that conflict. "+
	"It pays for a long document with several tasks that each take some searching; do anything smaller yourself.",
	func(_ context.Context, tasks *[]task, args spawnArgs) (string, error) {
		switch {
		case len(args.Tasks) == 0 || slices.ContainsFunc(args.Tasks, func(t task) bool { return strings.TrimSpace(t.Instruction) == "" }):
			return "", errors.New("give at least one task, each with an instruction")
		case len(*tasks)+len(args.Tasks) > mostTasks:
			return "", fmt.Errorf("one turn may start at most %d sub-agents", mostTasks)
		}
		*tasks = append(*tasks, args.Tasks...)
		return "", nil
	})

// briefing starts sub-agents on copies of a desk's document.
type briefing struct {
	*Activities
	run     schemas.Run
	desk    Desk
	matter  *matter
	copy    *drafting.Copy
	request brief.SubAgent
	team    []schemas.Agent
}

func (a *Activities) newBriefing(ctx context.Context, run schemas.Run, desk Desk) (*briefing, error) {
	m, c, err := a.at(ctx, desk)
	if err == nil {
		c, err = a.copies.Branch(ctx, c)
	}
	if err != nil {
		return nil, err
	}
	request := brief.SubAgent{Document: c.Show(int(wholeDocument.Get())), Matter: m.Brief, Plan: m.Shared.Brief, Request: m.Request}
	return &briefing{Activities: a, run: run, desk: desk, matter: m, copy: c, request: request}, nil
}

func (b *briefing) add(ctx context.Context, name string, s setup) error {
	s.Matter = b.desk.Matter
	agent, err := b.newAgent(ctx, b.run, name, s, b.copy.State)
	if err == nil {
		agent.Conversation, err = conversation.Start(ctx, b.env.Store, brief.EditorSystem, b.request.String())
	}
	b.team = append(b.team, agent)
	return err
}

// BriefForRules returns a sub-agent for each rule that needs a model.
func (a *Activities) BriefForRules(ctx context.Context, run schemas.Run, desk Desk) ([]schemas.Agent, error) {
	b, err := a.newBriefing(ctx, run, desk)
	if err != nil {
		return nil, err
	}
	b.request.Playbook = b.matter.Playbook.Description
	for i, rule := range b.matter.Playbook.Rules {
		if b.request.Rule = &rule; rule.NeedsModel() {
			if err := b.add(ctx, fmt.Sprintf("rule-%d", i+1), setup{Role: roleReviewer, Name: rule.ID}); err != nil {
				return nil, err
			}
		}
	}
	return b.team, nil
}

// Delegation is the sub-agents that some calls to spawn_subagents ask for.
type Delegation struct {
	Team []schemas.Agent `json:"team"`
	// Answers has one for each call. It is empty for the call that gets the merged result.
	Answers []schemas.Ref `json:"answers"`
}

// BriefForTasks reads the editor's calls for sub-agents.
func (a *Activities) BriefForTasks(ctx context.Context, run schemas.Run, desk Desk, editor schemas.Agent, calls []int) (Delegation, error) {
	tasks, answers, err := a.readTasks(ctx, editor, calls)
	if err != nil {
		return Delegation{}, err
	}
	b, err := a.newBriefing(ctx, run, desk)
	if err != nil {
		return Delegation{}, err
	}
	// An edit is known by its sub-agent's name or its rule's id, so none may repeat.
	taken := map[string]bool{}
	for _, rule := range slices.Concat(b.matter.standingRules(), b.matter.Shared.Replacements) {
		taken[rule.ID] = true
	}
	for _, sub := range b.copy.SubAgents() {
		taken[sub.Name] = true
	}
	for i, task := range tasks {
		wanted := fmt.Sprintf("%.60s", cmp.Or(strings.Join(strings.Fields(task.Name), " "), "task"))
		name := wanted
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s %d", wanted, n)
		}
		taken[name], b.request.Task = true, task.Instruction
		if err := b.add(ctx, fmt.Sprintf("task-%d.%d", editor.Turns, calls[0]*mostTasks+i+1), setup{Role: roleHelper, Name: name}); err != nil {
			return Delegation{}, err
		}
	}
	return Delegation{Team: b.team, Answers: answers}, nil
}

func (a *Activities) readTasks(ctx context.Context, editor schemas.Agent, calls []int) (tasks []task, answers []schemas.Ref, err error) {
	reply, err := conversation.LastReply(ctx, a.env.Store, editor.Conversation)
	if err != nil {
		return nil, nil, err
	}
	answers = make([]schemas.Ref, len(calls))
	for n, call := range calls {
		first, answer := len(tasks) == 0, "These ran with the sub-agents of your earlier call, whose result covers them."
		if _, err := spawnTool.Run(ctx, &tasks, json.RawMessage(reply.Calls[call].Arguments)); err != nil {
			answer = "Error: " + err.Error()
		} else if first {
			continue
		}
		if answers[n], err = a.env.Store.Put(ctx, []byte(answer)); err != nil {
			return nil, nil, err
		}
	}
	return tasks, answers, nil
}

// ReconcileCopies merges the sub-agents' copies into the desk's. The team is in
// the order in which it was briefed, so who finished first makes no difference.
func (a *Activities) ReconcileCopies(ctx context.Context, desk Desk, team []schemas.Agent) (Desk, error) {
	branches := make([]drafting.Branch, len(team))
	var report brief.Merged
	for i, agent := range team {
		s, err := store.GetJSON[setup](ctx, a.env.Store, agent.Setup)
		if err != nil {
			return desk, err
		}
		branch := &branches[i]
		branch.Name, branch.State = s.Name, agent.State
		if branch.Answer, branch.Error, err = a.answer(ctx, agent); err != nil {
			return desk, err
		}
		report.SubAgents = append(report.SubAgents, branch.SubAgent)
	}
	before, err := a.copies.Get(ctx, desk.State)
	if err != nil {
		return desk, err
	}
	c, err := a.copies.Merge(ctx, before, branches)
	if err != nil {
		return desk, err
	}
	report.Conflicts = c.Conflicts()[len(before.Conflicts()):]
	desk.State, desk.NeedsEditor = c.State, desk.NeedsEditor || len(report.Conflicts) > 0
	desk.Merged, err = a.env.Store.Put(ctx, []byte(report.String()))
	return desk, err
}
