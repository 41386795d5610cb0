package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"docket/internal/docx/docxtest"
	"docket/internal/docx/model"
	"docket/internal/docx/officejs"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
)

// hostCase is a document that is open in the stand-in for Word, and the plans to apply to it.
type hostCase struct {
	File  []byte           `json:"file"`
	Plans []*officejs.Plan `json:"plans"`
	// Meanwhile is some text, and what the person types over it after the document is sent.
	Meanwhile []string `json:"meanwhile,omitempty"`
	Version   int      `json:"version,omitempty"`
}

type hostResult struct {
	File     []byte
	Missed   []string
	Tracking string
}

func newHostCase(t *testing.T, sent, redline []byte) hostCase {
	t.Helper()
	return hostCase{File: sent, Plans: []*officejs.Plan{officejs.Derive(docxtest.Open(t, sent), docxtest.Open(t, redline))}}
}

func (c hostCase) manual() (steps []string) {
	for _, plan := range c.Plans {
		steps = append(steps, plan.Manual...)
	}
	return steps
}

func (s site) applyInHost(cases []hostCase) []hostResult {
	s.t.Helper()
	data, err := json.Marshal(cases)
	s.check(err)
	s.write("cases.json", data)
	s.serve().browse("addin-edits.js", nil)
	return decode[[]hostResult](s.t, string(s.read("results.json")))
}

func resolved(t *testing.T, file []byte, decision revisions.Decision, selected revisions.Selector) *model.Document {
	t.Helper()
	doc := docxtest.Open(t, file)
	if err := revisions.Resolve(doc, decision, selected); err != nil {
		t.Fatal(err)
	}
	return doc
}

// reading is what a file says once its changes are all accepted or rejected, in
// every story. With looks, it has each paragraph's style, number, alignment and emphasis too.
func reading(t *testing.T, file []byte, decision revisions.Decision, looks bool) []string {
	t.Helper()
	doc := resolved(t, file, decision, revisions.All)
	var lines []string
	for _, story := range doc.Stories() {
		for n := range doc.Paragraphs(story.Root) {
			line := doc.Text(n)
			if looks {
				line = looksOf(doc, n)
			}
			if cell := doc.Ancestor(n, "w:tc"); cell != 0 {
				line = fmt.Sprintf("cell %d: %s", slices.Index(doc.Members(doc.Holder(cell), "w:tc"), cell), line)
			}
			if story.Kind == model.Body || story.Kind != model.Comment && strings.TrimSpace(doc.Text(n)) != "" {
				lines = append(lines, story.Kind+" "+line)
			}
		}
	}
	return lines
}

func looksOf(doc *model.Document, n model.Node) string {
	p, styles := doc.Paragraph(n), doc.Styles()
	line := fmt.Sprintf("[%s %s] %s ", styles.Name(p.Style()), strings.TrimPrefix(ooxml.Attr(styles.ParagraphProperty(p, "w:jc"), "w:val"), "left"), doc.Number(n).Marker)
	last := ""
	for _, piece := range p.Pieces {
		emphasis := ""
		for _, name := range []string{"b", "i", "u"} {
			if ooxml.On(styles.RunProperty(piece.Properties(), p.Style(), "w:"+name)) {
				emphasis += name
			}
		}
		if piece.Text != "" && emphasis != last {
			line, last = line+"{"+emphasis+"}", emphasis
		}
		if line += piece.Text; piece.Name == "w:footnoteReference" {
			line += "[note]"
		}
	}
	return line
}

func commentsIn(t *testing.T, file []byte) []string {
	t.Helper()
	var lines []string
	for _, c := range docxtest.Open(t, file).Comments() {
		lines = append(lines, fmt.Sprint(c.Text, " reply:", c.Parent != "", " resolved:", c.Resolved))
	}
	slices.Sort(lines)
	return lines
}

func sameLines(t *testing.T, what string, got, want []string) {
	t.Helper()
	got, want = append(got, "(the end)"), append(want, "(the end)")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Errorf("%s, line %d:\n got %.400q\nwant %.400q", what, i, got[i], want[i])
			return
		}
	}
}

// sameAsRedline checks that a result accepts and rejects to what the redline does.
func sameAsRedline(t *testing.T, name string, got, redline []byte, looks bool) {
	t.Helper()
	sameLines(t, name+", accepted", reading(t, got, revisions.Accept, looks), reading(t, redline, revisions.Accept, looks))
	sameLines(t, name+", rejected", reading(t, got, revisions.Reject, looks), reading(t, redline, revisions.Reject, looks))
	sameLines(t, name+", comments", commentsIn(t, got), commentsIn(t, redline))
}

// checkRemade applies cases, each of which must reject to the text that was sent.
// It must also accept to its redline's, unless the add-in has said that it left
// the person something other than a field to make.
func (s site) checkRemade(names []string, cases []hostCase, redlines [][]byte) {
	t := s.t
	t.Helper()
	edits, whole := 0, 0
	for i, result := range s.applyInHost(cases) {
		edits += len(cases[i].Plans[0].Edits)
		if len(result.Missed) > 0 {
			t.Errorf("%s: %q", names[i], result.Missed)
		}
		sameLines(t, names[i]+", rejected", reading(t, result.File, revisions.Reject, false), reading(t, cases[i].File, revisions.Reject, false))
		if left := slices.DeleteFunc(cases[i].manual(), func(step string) bool { return strings.HasPrefix(step, "Make a cross-reference") }); len(left) > 0 {
			t.Logf("%s leaves %.100q", names[i], left)
			continue
		}
		whole++
		sameAsRedline(t, names[i], result.File, redlines[i], false)
	}
	t.Logf("%d edits; %d of %d files match their redline in full", edits, whole, len(cases))
	if whole*3 < len(cases)*2 {
		t.Error("too much was left to the person")
	}
}
