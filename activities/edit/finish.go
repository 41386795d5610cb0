package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"docket/internal/playbook"
	"docket/internal/store"
	"docket/schemas"
)

// Done is how the work on one document ended: with a Result or a Failure.
type Done struct {
	Result  schemas.Ref      `json:"result,omitempty"`
	Failure *schemas.Failure `json:"failure,omitempty"`
}

// finished is a Done's Result.
type finished struct {
	schemas.EditedDocument
	// Changed is false when this job left the document as it found it.
	Changed bool `json:"changed"`
}

// FinishDocument writes one document's redline and report. The editor is the zero Agent if none was needed.
func (a *Activities) FinishDocument(ctx context.Context, desk Desk, editor schemas.Agent) (schemas.Ref, error) {
	m, c, err := a.at(ctx, desk)
	if err != nil {
		return "", err
	}
	start, err := a.copies.Get(ctx, desk.Start)
	if err != nil {
		return "", err
	}
	doc := finished{EditedDocument: c.Result(m.Standing, m.Party != "")}
	doc.Changed = c.File != start.File || c.State != start.State && (c.Session().Changed() || start.Session().Changed())
	if desk.Index < len(m.Documents) {
		doc.Name = m.Documents[desk.Index].Name
	}
	if doc.Conversation = editor.Conversation; doc.Conversation != "" {
		if doc.Answer, doc.Unfinished, err = a.answer(ctx, editor); err != nil {
			return "", err
		}
	} else if desk.Seen == desk.State {
		doc.Conversation = desk.Conversation
	}
	data, err := c.Session().Save(m.Clean || c.Draft)
	if err != nil {
		return "", err
	}
	output, err := a.env.Store.PutFile(ctx, doc.Name, data)
	if err != nil {
		return "", err
	}
	doc.Output = &output
	return a.env.Store.PutJSON(ctx, doc)
}

// ConcludeEdit puts the documents' results together.
func (a *Activities) ConcludeEdit(ctx context.Context, plan Plan, done []Done, usage schemas.Usage) (schemas.Outcome, error) {
	var outcome schemas.Outcome
	m, err := a.matter(ctx, plan.Matter)
	if err != nil {
		return outcome, err
	}
	result := schemas.EditResult{Job: m.Job, Answer: m.Shared.Brief, Warnings: m.Warnings, Usage: usage, Matter: plan.Matter}
	// A question writes no file. Anything else writes the whole set, changed or not.
	write, left := m.Playbook != nil, []string{}
	for i, d := range done {
		doc, workLeft, err := a.documentResult(ctx, m, i, d)
		if err != nil {
			return outcome, err
		}
		result.Documents, write = append(result.Documents, doc.EditedDocument), write || doc.Changed
		if workLeft != "" {
			left = append(left, workLeft)
		}
	}
	for i := range result.Documents {
		if doc := &result.Documents[i]; !write {
			doc.Output = nil
		} else if doc.Output != nil {
			outcome.Files = append(outcome.Files, *doc.Output)
		}
	}
	if len(done) == 1 {
		result.Answer = result.Documents[0].Answer
	}
	if m.Standing != nil {
		if result.Issues, err = a.issuesList(ctx, m, result.Documents); err != nil {
			return outcome, err
		}
	}
	outcome.Files, outcome.Stopped = append(outcome.Files, result.Issues...), strings.Join(left[:min(len(left), 5)], "; ")
	outcome.Result, err = a.env.Store.PutJSON(ctx, result)
	return outcome, err
}

// documentResult also says what running the job again could still do for the
// document. That goes into workflow history, so it has none of a provider's words.
func (a *Activities) documentResult(ctx context.Context, m *matter, index int, d Done) (doc finished, workLeft string, err error) {
	if d.Failure == nil {
		if doc, err = store.GetJSON[finished](ctx, a.env.Store, d.Result); doc.Unfinished != "" {
			workLeft = doc.Name + ": " + doc.Unfinished
		}
		return doc, workLeft, err
	}
	file := m.Documents[index]
	doc.Name, doc.Original, doc.Edits, doc.Error = file.Name, &file, []schemas.Edit{}, a.env.Explain(ctx, *d.Failure)
	if d.Failure.Kind != schemas.FailInput {
		workLeft = file.Name + ": " + d.Failure.Message
	}
	return doc, workLeft, nil
}

func (a *Activities) issuesList(ctx context.Context, m *matter, documents []schemas.EditedDocument) ([]schemas.File, error) {
	issues := playbook.Issues{Playbook: *m.Standing, Documents: documents}
	word, wordErr := issues.Word()
	workbook, workbookErr := issues.Workbook()
	if err := cmp.Or(wordErr, workbookErr); err != nil {
		return nil, err
	}
	stem := "issues-list"
	for n := 2; slices.ContainsFunc(documents, func(d schemas.EditedDocument) bool { return strings.HasPrefix(d.Name, stem+".") }); n++ {
		stem = fmt.Sprintf("issues-list-%d", n)
	}
	wordFile, wordErr := a.env.Store.PutFile(ctx, stem+".docx", word)
	workbookFile, workbookErr := a.env.Store.PutFile(ctx, stem+".xlsx", workbook)
	return []schemas.File{wordFile, workbookFile}, cmp.Or(wordErr, workbookErr)
}
