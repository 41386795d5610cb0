package edit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"docket/internal/brief"
	"docket/internal/conversation"
	"docket/internal/docx/compose"
	word "docket/internal/docx/edit"
	"docket/internal/drafting"
	"docket/internal/llm"
	"docket/schemas"
)

// Desk is where the work on one document stands.
type Desk struct {
	Matter schemas.Ref `json:"matter"`
	Index  int         `json:"index"`
	// Start is the working copy as the job found it, and State as it is now.
	Start schemas.Ref `json:"start"`
	State schemas.Ref `json:"state"`
	// Conversation is the one that a follow-up goes on with, and Seen the state that it last saw.
	Conversation schemas.Ref `json:"conversation,omitempty"`
	Seen         schemas.Ref `json:"seen,omitempty"`
	// Merged tells the editor how the last sub-agents' work went together.
	Merged schemas.Ref `json:"merged,omitempty"`

	RulesToReview bool `json:"rules_to_review,omitempty"`
	NeedsEditor   bool `json:"needs_editor,omitempty"`
}

// OpenDocument opens one of a matter's documents, and makes the edits that need no model.
func (a *Activities) OpenDocument(ctx context.Context, run schemas.Run, ref schemas.Ref, index int) (Desk, error) {
	desk := Desk{Matter: ref, Index: index}
	m, err := a.matter(ctx, ref)
	if err != nil {
		return desk, err
	}
	c, earlier, err := a.startingCopy(ctx, m, index)
	if err != nil {
		return desk, err
	}
	desk.Start, desk.Conversation, desk.Seen = c.State, earlier.Conversation, earlier.State
	if c, err = a.copies.ApplyRules(ctx, c, slices.Concat(m.Shared.Replacements, rulesOf(m.Playbook, false))); err != nil {
		return desk, err
	}
	desk.State, desk.RulesToReview = c.State, len(rulesOf(m.Playbook, true)) > 0
	negotiating := m.Request == "" && m.Party != "" && len(run.Models) > 0 && c.Pending() != ""
	desk.NeedsEditor = m.Request != "" && !m.Shared.Concluded || negotiating
	return desk, nil
}

// startingCopy is the working copy that the job before left, if this is a
// follow-up on the same file, and otherwise the file as it is. It also returns
// what that job made of the document, if anything.
func (a *Activities) startingCopy(ctx context.Context, m *matter, index int) (*drafting.Copy, schemas.EditedDocument, error) {
	result, err := a.earlier(ctx, m)
	if err != nil {
		return nil, schemas.EditedDocument{}, err
	}
	var file schemas.File
	if index < len(m.Documents) {
		file = m.Documents[index]
	}
	earlier := counterpart(result.Documents, file, len(m.Documents))
	if file.Ref == "" {
		c, err := a.draft(ctx, m, "")
		return c, earlier, err
	}
	if earlier.State != "" && earlier.Original != nil && isVersionOf(earlier, file) {
		c, err := a.copies.Get(ctx, earlier.State)
		if err != nil || c.Author == cmp.Or(m.Author, word.DefaultAuthor) {
			return c, earlier, err
		}
		// Another author starts a round of their own, over the changes of the first.
		data, err := c.Session().Redline()
		if err == nil {
			file, err = a.env.Store.PutFile(ctx, file.Name, data)
		}
		if err != nil {
			return nil, earlier, err
		}
	}
	c, err := a.copies.Open(ctx, drafting.Opening{File: file, Author: m.Author, Date: m.Date})
	return c, earlier, err
}

func isVersionOf(doc schemas.EditedDocument, file schemas.File) bool {
	return doc.Original != nil && doc.Original.Ref == file.Ref || doc.Output != nil && doc.Output.Ref == file.Ref
}

// counterpart finds a file among an earlier job's documents: by its content
// and name, by either, or as the only one of both jobs.
func counterpart(earlier []schemas.EditedDocument, file schemas.File, files int) schemas.EditedDocument {
	for _, is := range []func(schemas.EditedDocument) bool{
		func(d schemas.EditedDocument) bool { return isVersionOf(d, file) && d.Name == file.Name },
		func(d schemas.EditedDocument) bool { return isVersionOf(d, file) },
		func(d schemas.EditedDocument) bool { return d.Name == file.Name || len(earlier) == 1 && files <= 1 },
	} {
		if i := slices.IndexFunc(earlier, is); i >= 0 {
			return earlier[i]
		}
	}
	return schemas.EditedDocument{}
}

const draftName = "draft.docx"

// draft starts a new document from Markdown, on the matter's template.
func (a *Activities) draft(ctx context.Context, m *matter, markdown string) (*drafting.Copy, error) {
	var options compose.Options
	var err error
	if m.Template != nil {
		if options.Template, err = a.env.Store.Get(ctx, m.Template.Ref); err != nil {
			return nil, err
		}
	}
	data, err := compose.Markdown([]byte(markdown), options)
	if err != nil {
		return nil, err
	}
	file, err := a.env.Store.PutFile(ctx, draftName, data)
	if err != nil {
		return nil, err
	}
	return a.copies.Open(ctx, drafting.Opening{File: file, Author: m.Author, Date: m.Date, Draft: true, Blank: strings.TrimSpace(markdown) == ""})
}

// at returns a desk's matter and working copy.
func (a *Activities) at(ctx context.Context, desk Desk) (*matter, *drafting.Copy, error) {
	m, err := a.matter(ctx, desk.Matter)
	if err != nil {
		return nil, nil, err
	}
	c, err := a.copies.Get(ctx, desk.State)
	return m, c, err
}

// BriefEditor starts the editor's conversation, or goes on with the last job's.
func (a *Activities) BriefEditor(ctx context.Context, run schemas.Run, desk Desk) (schemas.Agent, error) {
	m, c, err := a.at(ctx, desk)
	if err != nil {
		return schemas.Agent{}, err
	}
	request := brief.Editor{
		Document: brief.Document{Same: true}, Matter: m.Brief, FollowUp: desk.Conversation != "", Pending: c.Pending(),
		Rules: rulesOf(m.Standing, true), Plan: m.Shared.Brief, Selection: m.Selection,
	}
	if !m.Shared.Concluded {
		request.Request = m.Request
	}
	if !request.FollowUp || desk.Seen != desk.State {
		request.Document, request.Edited = c.Show(int(wholeDocument.Get())), c.Session().Changed()
	}
	if desk.Merged != "" {
		merged, err := a.env.Store.Get(ctx, desk.Merged)
		if err != nil {
			return schemas.Agent{}, err
		}
		request.Merged, request.Conflicts = string(merged), len(c.Conflicts()) > 0
	}
	editor, err := a.newAgent(ctx, run, "editor", setup{Matter: desk.Matter, Role: roleEditor}, desk.State)
	if err != nil {
		return editor, err
	}
	if request.FollowUp {
		editor.Conversation, err = conversation.Append(ctx, a.env.Store, desk.Conversation, llm.Message{Role: llm.User, Text: request.String()})
	} else {
		editor.Conversation, err = conversation.Start(ctx, a.env.Store, brief.EditorSystem, request.String())
	}
	return editor, err
}

// newAgent is an agent that lacks only its conversation. Its name goes into
// workflow history, so it is never the user's or the model's word.
func (a *Activities) newAgent(ctx context.Context, run schemas.Run, name string, s setup, state schemas.Ref) (schemas.Agent, error) {
	ref, err := a.env.Store.PutJSON(ctx, s)
	return schemas.Agent{Name: name, Model: run.Models[0], Toolbox: ToolboxName, Setup: ref, State: state}, err
}

// answer is an agent's last reply, and why it stopped short, if it did.
func (a *Activities) answer(ctx context.Context, agent schemas.Agent) (text, short string, err error) {
	if agent.Failure != nil {
		return "", a.env.Explain(ctx, *agent.Failure), nil
	}
	short = map[schemas.AgentStop]string{
		schemas.StopTurns:    "the agent reached its limit of turns (DOCKET_MAX_TURNS) before it finished",
		schemas.StopBudget:   "the agent reached its limit of tokens (DOCKET_MAX_TOKENS) before it finished",
		schemas.StopOverflow: "the conversation is too long for the model; lower DOCKET_WHOLE_DOCUMENT_SIZE or use a model with a larger context",
	}[agent.Stop]
	if short != "" {
		return "", short, nil
	}
	reply, err := conversation.LastReply(ctx, a.env.Store, agent.Conversation)
	if text = strings.TrimSpace(reply.Text); agent.Stop == schemas.StopCutOff {
		text += " [The provider cut this reply short.]"
	}
	return text, "", err
}
