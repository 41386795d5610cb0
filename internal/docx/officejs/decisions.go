package officejs

import (
	"fmt"
	"slices"
	"strings"

	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
	"docket/schemas"
)

// changeTypes has the kinds of change that Office.js lists. It does not say what
// text it gives for a paragraph's formatting, so that one cannot be picked out alone.
var changeTypes = map[string]string{"insertion": "Added", "deletion": "Deleted", "formatting": "Formatted", "paragraph formatting": ""}

var decisionKinds = map[schemas.EditKind]string{schemas.EditAccept: kindAccept, schemas.EditReject: kindReject}

// decide returns the edits that accept and reject earlier changes in sent. These
// leave no mark in a redline, whose own edits start from their result.
func decide(sent *model.Document, edits []schemas.Edit, can abilities) *Plan {
	plan, decided := newPlan(), map[string]string{}
	for _, e := range edits {
		for _, id := range e.Changes {
			if kind := decisionKinds[e.Kind]; kind != "" {
				decided[id] = kind
			}
		}
	}
	if len(decided) == 0 {
		return plan
	}
	places := placeParagraphs(sent, plan, can)
	for _, changes := range byParagraph(revisions.List(sent)) {
		e, reachable := places[changes[0].Paragraph]
		reachable = reachable && can.decisions
		if e.Kind = sharedDecision(sent, changes, decided); reachable && e.Kind != "" {
			plan.Edits = append(plan.Edits, e)
			continue
		}
		for i, change := range changes {
			switch e.Kind, e.Target = decided[change.IDs[0]], changeTarget(changes, i); {
			case e.Kind == "":
			case reachable && e.Target.Type != "" && isListed(sent, change):
				plan.Edits = append(plan.Edits, e)
			default:
				plan.Manual = append(plan.Manual, describeDecision(e.Kind, change))
			}
		}
	}
	// From the end, since deciding on a paragraph's mark can join it to the next.
	slices.Reverse(plan.Edits)
	return plan
}

// placeParagraphs gives a plan all the stories that it can reach, and returns an edit's address for each of their paragraphs.
func placeParagraphs(sent *model.Document, plan *Plan, can abilities) map[model.Node]Edit {
	places := map[model.Node]Edit{}
	for i, story := range reachable(sent, can, func(*model.Revision) bool { return false }) {
		for n := range sent.Paragraphs(story.root) {
			if box := sent.Ancestor(n, "w:txbxContent"); box == 0 || box == story.root {
				places[n] = Edit{Story: i, Paragraph: len(story.Texts), Through: len(story.Texts), Label: sent.Number(n).Marker}
				story.Texts = append(story.Texts, sent.Text(n))
			}
		}
		plan.Stories = append(plan.Stories, story.Story)
	}
	return places
}

func byParagraph(changes []*revisions.Change) [][]*revisions.Change {
	var groups [][]*revisions.Change
	for i, change := range changes {
		if i == 0 || change.Paragraph != changes[i-1].Paragraph {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], change)
	}
	return groups
}

// isListed reports whether a change is all on a paragraph's text, mark or layout. The
// reference promises nothing of the others, such as those in equations and of whole notes.
func isListed(sent *model.Document, change *revisions.Change) bool {
	if _, known := changeTypes[change.Kind]; !known {
		return false
	}
	p := sent.Paragraph(change.Paragraph)
	marks := append(p.Marks(), model.ReadRevision(ooxml.Child(p.Properties, "w:pPrChange")), model.ReadRevision(ooxml.Child(p.Properties, "w:rPr", "w:rPrChange")))
	for _, piece := range p.Pieces {
		marks = append(marks, piece.Revisions()...)
	}
	return !slices.ContainsFunc(change.IDs, func(id string) bool {
		return !slices.ContainsFunc(marks, func(mark *model.Revision) bool { return mark != nil && mark.ID == id })
	})
}

// sharedDecision is the one that all of a paragraph's changes have, or "". To
// make it at once does not depend on how Word divides them.
func sharedDecision(sent *model.Document, changes []*revisions.Change, decided map[string]string) string {
	shared := decided[changes[0].IDs[0]]
	for _, change := range changes {
		if !isListed(sent, change) || decided[change.IDs[0]] != shared {
			return ""
		}
	}
	// These may be part of a row or a move that starts elsewhere.
	for _, r := range revisions.In(sent.XML(changes[0].Paragraph)) {
		if decided[r.ID] != shared {
			return ""
		}
	}
	return shared
}

// changeTarget names one of a paragraph's changes.
func changeTarget(changes []*revisions.Change, i int) *Target {
	text := func(change *revisions.Change) string { return strings.ReplaceAll(change.Text, "¶", "") }
	change := changes[i]
	target := &Target{Author: change.Author, Text: text(change), Type: changeTypes[change.Kind]}
	for j, other := range changes {
		if other.Author == change.Author && other.Kind == change.Kind && text(other) == target.Text {
			target.count(j < i)
		}
	}
	return target
}

func describeDecision(kind string, change *revisions.Change) string {
	step := fmt.Sprintf("%s%s the %s by %s (change %s)", strings.ToUpper(kind[:1]), kind[1:], change.Kind, change.Author, change.IDs[0])
	if change.Text == "" {
		return step
	}
	return fmt.Sprintf("%s, at “%.60s”", step, change.Text)
}
