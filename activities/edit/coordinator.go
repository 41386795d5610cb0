package edit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"docket/internal/brief"
	"docket/internal/conversation"
	word "docket/internal/docx/edit"
	"docket/internal/drafting"
	"docket/internal/fault"
	"docket/internal/store"
	"docket/internal/suggest"
	"docket/internal/tool"
	"docket/schemas"
)

// sharedPlan is what the coordinator settled for every document. It is also the coordinator's state.
type sharedPlan struct {
	Replacements []schemas.Rule `json:"replacements,omitempty"`
	// Brief is for the editors, or for the user when the coordinator has Concluded that none is needed.
	Brief     string `json:"brief,omitempty"`
	Concluded bool   `json:"concluded,omitempty"`
}

func (a *Activities) briefCoordinator(ctx context.Context, run schemas.Run, ref schemas.Ref, m *matter) (*schemas.Agent, error) {
	earlier, err := a.earlier(ctx, m)
	if err != nil {
		return nil, err
	}
	request := brief.Coordinator{Matter: m.Brief, Earlier: earlier.Answer, Request: m.Request}
	err = a.eachCopy(ctx, m, func(name string, c *drafting.Copy) error {
		shown := c.Show(int(wholeDocument.Get()) / len(m.Documents))
		shown.Name = name
		request.Documents = append(request.Documents, shown)
		return nil
	})
	if err != nil {
		return nil, err
	}
	state, err := a.env.Store.PutJSON(ctx, sharedPlan{})
	if err != nil {
		return nil, err
	}
	agent, err := a.newAgent(ctx, run, "coordinator", setup{Matter: ref, Role: roleCoordinator}, state)
	if err == nil {
		agent.Conversation, err = conversation.Start(ctx, a.env.Store, brief.CoordinatorSystem, request.String())
	}
	return &agent, err
}

// eachCopy passes over a document that cannot be read: its own workflow reports that.
func (a *Activities) eachCopy(ctx context.Context, m *matter, do func(name string, c *drafting.Copy) error) error {
	for i, file := range m.Documents {
		c, _, err := a.startingCopy(ctx, m, i)
		if fault.IsInput(err) {
			continue
		} else if err == nil {
			err = do(file.Name, c)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// RecordSharedPlan adds what the coordinator settled to the matter.
func (a *Activities) RecordSharedPlan(ctx context.Context, plan Plan, coordinator schemas.Agent) (Plan, error) {
	m, err := a.matter(ctx, plan.Matter)
	if err != nil {
		return plan, err
	}
	if m.Shared, err = store.GetJSON[sharedPlan](ctx, a.env.Store, coordinator.State); err != nil {
		return plan, err
	}
	if !m.Shared.Concluded {
		var short string
		if m.Shared.Brief, short, err = a.answer(ctx, coordinator); err != nil {
			return plan, err
		}
		if short != "" {
			m.Warnings = append(m.Warnings, "The coordinator left no brief, so check that the documents agree: "+short+".")
		}
	}
	plan.Coordinator = nil
	plan.Matter, err = a.env.Store.PutJSON(ctx, m)
	return plan, err
}

var coordinatorTools = tool.Set[*workbench]{
	tool.NewReader("search_documents", "Find words in every document.", searchDocuments),
	tool.NewReader("read_document", "Read one document, or a part of it.", readDocument),
	tool.New("replace_everywhere", "Replace every match of some words in every document, as tracked changes, before the editors start. "+
		"Replacements are made in the order of your calls, so put longer forms first. Search and read do not show them.", replaceEverywhere),
	tool.New("conclude", "End the work with a reply to the user, where no document needs an editor.", conclude),
}

// readWith runs one of the Word engine's read-only tools.
func readWith(ctx context.Context, c *drafting.Copy, name string, args any) (string, error) {
	encoded, err := json.Marshal(args)
	if err != nil {
		return "", err
	}
	return word.Tools.Call(ctx, c.Session(), name, encoded)
}

type searchDocumentsArgs struct {
	Query  string `json:"query" jsonschema:"the words to find"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many lines of the result to skip"`
}

func searchDocuments(ctx context.Context, w *workbench, args searchDocumentsArgs) (string, error) {
	var lines []string
	err := w.eachCopy(ctx, w.matter, func(name string, c *drafting.Copy) error {
		found, err := readWith(ctx, c, "search", map[string]any{"query": args.Query})
		lines = append(append(lines, "== "+name), strings.Split(found, "\n")...)
		return err
	})
	return tool.Page(lines, args.Offset, 0, "lines"), err
}

type readDocumentArgs struct {
	Document string `json:"document,omitempty" jsonschema:"its name"`
	From     string `json:"from,omitempty" jsonschema:"the id of the paragraph to start at"`
	To       string `json:"to,omitempty" jsonschema:"the id of the paragraph to end at"`
}

func readDocument(ctx context.Context, w *workbench, args readDocumentArgs) (string, error) {
	var names []string
	for _, file := range w.matter.Documents {
		names = append(names, file.Name)
	}
	index := slices.Index(names, args.Document)
	if index < 0 {
		return "", fmt.Errorf("there is no document %.200q%s", args.Document, suggest.Hint(args.Document, names))
	}
	c, _, err := w.startingCopy(ctx, w.matter, index)
	if err != nil {
		return "", err
	}
	args.Document = ""
	return readWith(ctx, c, "read", args)
}

type replaceEverywhereArgs struct {
	Find   string `json:"find" jsonschema:"the words, as they stand within a paragraph"`
	With   string `json:"with" jsonschema:"what they become"`
	Reason string `json:"reason,omitempty" jsonschema:"why, for our side only"`
}

func replaceEverywhere(ctx context.Context, w *workbench, args replaceEverywhereArgs) (string, error) {
	var counts []string
	err := w.eachCopy(ctx, w.matter, func(name string, c *drafting.Copy) error {
		if n := c.Count(args.Find); n > 0 {
			counts = append(counts, fmt.Sprintf("%d in %s", n, name))
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	if len(counts) == 0 {
		return "", errors.New("no document has those words; search for the forms in which they occur")
	}
	return "It will be replaced. Matches in the documents as they came: " + strings.Join(counts, ", "), w.amendPlan(ctx, func(plan *sharedPlan) {
		id := fmt.Sprintf("everywhere-%d", len(plan.Replacements)+1)
		plan.Replacements = append(plan.Replacements, schemas.Rule{ID: id, Title: args.Reason, Find: args.Find, With: args.With})
	})
}

type concludeArgs struct {
	Reply string `json:"reply" jsonschema:"the answer, or what was done, for the user"`
}

func conclude(ctx context.Context, w *workbench, args concludeArgs) (string, error) {
	w.finish = true
	return "Done.", w.amendPlan(ctx, func(plan *sharedPlan) { plan.Brief, plan.Concluded = args.Reply, true })
}

func (w *workbench) amendPlan(ctx context.Context, amend func(*sharedPlan)) error {
	plan, err := store.GetJSON[sharedPlan](ctx, w.env.Store, w.state)
	if err == nil {
		amend(&plan)
		w.state, err = w.env.Store.PutJSON(ctx, plan)
	}
	return err
}
