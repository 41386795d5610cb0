// Package edit holds the activities of the drafting job, and its agents' tools.
package edit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"docket/activities/step"
	"docket/internal/brief"
	"docket/internal/drafting"
	"docket/internal/fault"
	"docket/internal/knowledge"
	"docket/internal/pricing"
	"docket/internal/settings"
	"docket/internal/store"
	"docket/schemas"
)

var (
	subAgentWidth = settings.Int("DOCKET_SUBAGENTS", 8)
	documentWidth = settings.Int("DOCKET_PARALLEL_DOCUMENTS", 4)
	// wholeDocument is the longest text that an agent is shown whole.
	wholeDocument = settings.Size("DOCKET_WHOLE_DOCUMENT_SIZE", 100*settings.KB)
)

// Activities are registered with every worker.
type Activities struct {
	env       *step.Env
	copies    *drafting.Copies
	libraries *knowledge.Shelf
}

// New returns the activities for one process.
func New(env *step.Env) *Activities {
	return &Activities{env: env, copies: drafting.NewCopies(env.Store), libraries: knowledge.NewShelf(env.Store)}
}

// matter is a job's input, with all that was settled before work on the documents began.
type matter struct {
	schemas.EditInput
	Job  string    `json:"job"`
	Date time.Time `json:"date"`
	// Standing is the playbook that is guarded and reported on: this job's, or else the one that it follows up.
	Standing *schemas.Playbook `json:"standing,omitempty"`
	// Given are the user's sources, and Library is those and the vault's, if there are any.
	Given   schemas.Ref  `json:"given,omitempty"`
	Library schemas.Ref  `json:"library,omitempty"`
	Web     bool         `json:"web,omitempty"`
	Brief   brief.Matter `json:"brief"`
	Shared  sharedPlan   `json:"shared,omitzero"`

	Warnings []string `json:"warnings,omitempty"`
}

// Plan is what the workflow knows of a matter.
type Plan struct {
	Matter        schemas.Ref `json:"matter"`
	Documents     int         `json:"documents"`
	DocumentWidth int         `json:"document_width"`
	SubAgentWidth int         `json:"sub_agent_width"`
	// Coordinator is set when several documents share a request.
	Coordinator *schemas.Agent `json:"coordinator,omitempty"`
}

// PrepareEdit reads the sources and plans the job.
func (a *Activities) PrepareEdit(ctx context.Context, run schemas.Run) (Plan, error) {
	// A page or the vault may change, and a job that starts again must ask what it has paid for.
	m, err := store.Once(ctx, a.env.Store, store.StepKey(run.Job, "matter"), func() (*matter, error) { return a.newMatter(ctx, run) })
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Documents: max(len(m.Documents), 1), DocumentWidth: documentWidth.Get(), SubAgentWidth: subAgentWidth.Get()}
	if plan.Matter, err = a.env.Store.PutJSON(ctx, m); err == nil && len(m.Documents) > 1 && m.Request != "" {
		plan.Coordinator, err = a.briefCoordinator(ctx, run, plan.Matter, m)
	}
	return plan, err
}

func (a *Activities) matter(ctx context.Context, ref schemas.Ref) (*matter, error) {
	return store.GetJSON[*matter](ctx, a.env.Store, ref)
}

// earlier is the result that a matter follows up, or the zero result.
func (a *Activities) earlier(ctx context.Context, m *matter) (schemas.EditResult, error) {
	if m.Earlier == "" {
		return schemas.EditResult{}, nil
	}
	return store.GetJSON[schemas.EditResult](ctx, a.env.Store, m.Earlier)
}

func (a *Activities) newMatter(ctx context.Context, run schemas.Run) (*matter, error) {
	in, err := store.GetJSON[schemas.EditInput](ctx, a.env.Store, run.Input)
	if err != nil {
		return nil, err
	}
	m := &matter{EditInput: in, Job: run.Job, Date: run.Created, Standing: in.Playbook, Web: knowledge.SearchURL.Get() != ""}
	sources, err := a.readSources(ctx, m)
	if err == nil && m.Earlier != "" {
		sources, err = a.inherit(ctx, m, sources)
	}
	if err != nil {
		return nil, err
	}
	m.Brief.Party = m.Party
	return m, a.stockLibrary(ctx, m, sources)
}

// inherit fills in what a follow-up does not say from the job that it follows, and returns the sources of both.
func (a *Activities) inherit(ctx context.Context, m *matter, sources []schemas.Source) ([]schemas.Source, error) {
	result, err := a.earlier(ctx, m)
	if err != nil {
		return nil, err
	}
	old, err := a.matter(ctx, result.Matter)
	if err != nil {
		return nil, err
	}
	m.Author, m.Party, m.NoVault = cmp.Or(m.Author, old.Author), cmp.Or(m.Party, old.Party), m.NoVault || old.NoVault
	m.Standing, m.Template = cmp.Or(m.Standing, old.Standing), cmp.Or(m.Template, old.Template)
	if old.Given == "" {
		return sources, nil
	}
	given, err := store.GetJSON[[]schemas.Source](ctx, a.env.Store, old.Given)
	given = slices.DeleteFunc(given, func(was schemas.Source) bool {
		return slices.ContainsFunc(sources, func(s schemas.Source) bool { return s.Name == was.Name })
	})
	return append(given, sources...), err
}

// readSources stops at a source that the user named and that cannot be read,
// and only warns of one that came in a folder.
func (a *Activities) readSources(ctx context.Context, m *matter) ([]schemas.Source, error) {
	var sources []schemas.Source
	for _, file := range m.Sources {
		data, err := a.env.Store.Get(ctx, file.Ref)
		if err != nil {
			return nil, err
		}
		switch source, err := knowledge.Ingest(ctx, a.env.Store, file.Name, data); {
		case err == nil:
			sources = append(sources, source)
		case fault.IsInput(err) && strings.Contains(file.Name, "/"):
			m.Warnings = append(m.Warnings, "A source was left out: "+err.Error())
		default:
			return nil, err
		}
	}
	for _, address := range m.URLs {
		source, err := knowledge.IngestURL(ctx, a.env.Store, address)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	for _, source := range sources {
		for _, note := range source.Notes {
			m.Warnings = append(m.Warnings, fmt.Sprintf("The source %s: %s.", source.Name, note))
		}
	}
	return sources, nil
}

// stockLibrary puts the sources and the vault together, and finds the price lists among the sources.
func (a *Activities) stockLibrary(ctx context.Context, m *matter, sources []schemas.Source) (err error) {
	const listed = 40 // list_sources has the rest
	if len(sources) > 0 {
		m.Brief.Sources = knowledge.Catalogue(sources, 0, listed)
		if m.Given, err = a.env.Store.PutJSON(ctx, sources); err != nil {
			return err
		}
	}
	for _, source := range sources {
		name, _, _ := strings.Cut(strings.ToLower(source.Name), "?")
		if extension := path.Ext(name); extension != ".yaml" && extension != ".yml" {
			continue
		}
		data, err := a.env.Store.Get(ctx, source.Ref)
		if err != nil {
			return err
		}
		if _, err := pricing.Read(source.Name, data); err == nil {
			m.Brief.Pricings = append(m.Brief.Pricings, source.Name)
		}
	}
	if !m.NoVault {
		precedents, err := knowledge.Vault{Store: a.env.Store}.List(ctx)
		if err != nil {
			return err
		}
		m.Brief.Precedents = len(precedents)
		for _, precedent := range precedents {
			precedent.Name = "vault:" + precedent.Name
			sources = append(sources, precedent)
		}
	}
	if len(sources) > 0 {
		m.Library, err = a.env.Store.PutJSON(ctx, sources)
	}
	return err
}

func (m *matter) standingRules() []schemas.Rule {
	if m.Standing == nil {
		return nil
	}
	return m.Standing.Rules
}

// rulesOf returns the rules of a playbook, which may be nil, that do or do not need a model.
func rulesOf(book *schemas.Playbook, needModel bool) []schemas.Rule {
	if book == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(book.Rules), func(r schemas.Rule) bool { return r.NeedsModel() != needModel })
}
