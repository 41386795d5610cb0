package officejs

import (
	"fmt"
	"slices"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/revisions"
)

var changeTypes = map[string]string{"insertion": "Added", "deletion": "Deleted", "formatting": "Formatted", "paragraph formatting": "Formatted"}

// Decide returns the edits that accept and reject earlier changes in sent, named
// by revision ids. These leave no mark in a redline, so Derive cannot see them,
// and they must be made before its edits, which start from their result.
func Decide(sent *model.Document, accepted, rejected []string) *Plan {
	plan := newPlan()
	if len(accepted)+len(rejected) == 0 {
		return plan
	}
	places := map[model.Node]Edit{}
	eachStory(sent, func(*model.Revision) bool { return false }, func(story Story, root model.Node) {
		for n := range sent.Paragraphs(root) {
			if sent.Ancestor(n, "w:txbxContent") == 0 {
				places[n] = Edit{Story: len(plan.Stories), Paragraph: len(story.Texts), Through: len(story.Texts), Label: sent.Number(n).Marker}
				story.Texts = append(story.Texts, sent.Text(n))
			}
		}
		plan.Stories = append(plan.Stories, story)
	})
	changes := revisions.List(sent)
	for i, change := range changes {
		e, reachable := places[change.Paragraph]
		switch among := func(id string) bool { return slices.Contains(change.IDs, id) }; {
		case slices.ContainsFunc(accepted, among):
			e.Kind = Accept
		case slices.ContainsFunc(rejected, among):
			e.Kind = Reject
		default:
			continue
		}
		if e.Target = changeTarget(changes, i); reachable && e.Target.Type != "" {
			plan.Edits = append(plan.Edits, e)
		} else {
			plan.Manual = append(plan.Manual, fmt.Sprintf("%s%s %s's %s “%.60s”", strings.ToUpper(e.Kind[:1]), e.Kind[1:], change.Author, change.Kind, change.Text))
		}
	}
	return plan
}

func changeTarget(changes []*revisions.Change, i int) *Target {
	change := changes[i]
	target := &Target{Author: change.Author, Text: strings.ReplaceAll(change.Text, "¶", ""), Type: changeTypes[change.Kind]}
	for j, other := range changes {
		if other.Paragraph == change.Paragraph && other.Author == change.Author && other.Kind == change.Kind && other.Text == change.Text {
			target.count(j < i)
		}
	}
	return target
}
