package httpapi

import (
	"context"
	"fmt"
	"net/http"

	"docket/internal/docx/model"
	"docket/internal/docx/officejs"
	"docket/schemas"
)

// addinRequest is taken from an edit job's result for one document.
type addinRequest struct {
	Original schemas.File `json:"original"`
	Output   schemas.File `json:"output"`
	// Accepted and Rejected are revision ids of the earlier changes that the job decided.
	Accepted []string `json:"accepted,omitempty"`
	Rejected []string `json:"rejected,omitempty"`
}

func (a *api) addinRoutes() []route {
	return []route{post("/api/v1/addin/plans", "The edits that turn an open document into a redline of it through Office.js, as plans to apply in turn",
		http.StatusOK, a.addinPlans)}
}

func (a *api) addinPlans(r *http.Request, in addinRequest) ([]*officejs.Plan, error) {
	sent, err := a.openWord(r.Context(), in.Original)
	if err != nil {
		return nil, err
	}
	redline, err := a.openWord(r.Context(), in.Output)
	if err != nil {
		return nil, err
	}
	return []*officejs.Plan{officejs.Decide(sent, in.Accepted, in.Rejected), officejs.Derive(sent, redline)}, nil
}

func (a *api) openWord(ctx context.Context, file schemas.File) (*model.Document, error) {
	data, err := a.read(ctx, file)
	if err != nil {
		return nil, err
	}
	doc, err := model.Open(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return doc, nil
}
