package review

import (
	"context"
	"path"
	"slices"
	"strings"

	"docket/internal/docx/galley"
	"docket/internal/docx/revisions"
	"docket/schemas"
)

// Copy stores the file that the decisions lead to. A rejected change is undone
// in either kind. In a redline, undecided changes and our own accepted ones stay
// tracked. A clean copy takes the undecided as accepted, and has no comments.
func (d *Desk) Copy(ctx context.Context, id string, clean bool) (schemas.File, error) {
	review, err := d.find(ctx, id)
	if err != nil {
		return schemas.File{}, err
	}
	doc, set, err := d.set(ctx, review)
	if err != nil {
		return schemas.File{}, err
	}
	var rejected, settled []*revisions.Change
	for _, change := range set.Changes {
		switch decision := review.Decisions[change.ID]; {
		case decision == Rejected:
			rejected = append(rejected, change.Tracked...)
		case decision == Accepted && (review.Author == "" || change.Author != review.Author):
			settled = append(settled, change.Tracked...)
		}
	}
	name, accept := review.File.Name, revisions.Of(settled)
	if clean {
		name, accept = cleanName(name), revisions.All
	} else if len(rejected)+len(settled) == 0 {
		return review.File, nil
	}
	for _, comment := range set.Comments {
		if clean || review.withdraws(comment) {
			doc.RemoveComment(comment.ID)
		}
	}
	if err := revisions.Resolve(doc, revisions.Reject, revisions.Of(rejected)); err != nil {
		return schemas.File{}, err
	}
	if err := revisions.Resolve(doc, revisions.Accept, accept); err != nil {
		return schemas.File{}, err
	}
	data, err := doc.Save()
	if err != nil {
		return schemas.File{}, err
	}
	return d.Store.PutFile(ctx, name, data)
}

// withdraws reports whether a comment of the job's explains only proposals that were rejected.
func (r *Review) withdraws(comment *galley.Comment) bool {
	explains := slices.DeleteFunc(slices.Clone(comment.Changes), func(id string) bool { _, ours := r.Proposals[id]; return !ours })
	return slices.Contains(r.OwnComments, comment.ID) && len(explains) > 0 &&
		!slices.ContainsFunc(explains, func(id string) bool { return r.Decisions[id] != Rejected })
}

func cleanName(name string) string {
	extension := path.Ext(name)
	stem, _ := strings.CutSuffix(strings.TrimSuffix(name, extension), "redline")
	return strings.TrimLeft(strings.TrimRight(stem, " .-_")+"-clean", "-") + extension
}
