package e2e

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"docket/internal/docx/docxtest"
	"docket/internal/docx/edit"
	"docket/internal/docx/model"
)

var allContracts = flag.Bool("addin.all", false, "try the add-in on every contract, not only the smaller ones")

// randomStep is one of the agent's tool calls, on a random paragraph. The engine refuses some.
func randomStep(random *rand.Rand, doc *model.Document) edit.Step {
	var paragraphs []model.Node
	for n := range doc.Paragraphs(doc.Body()) {
		if !doc.Deleted(n) && doc.StoryOf(n).Kind == model.Body && len(strings.Fields(doc.Text(n))) > 1 {
			paragraphs = append(paragraphs, n)
		}
	}
	n := paragraphs[random.IntN(len(paragraphs))]
	id, words := doc.ID(n), strings.Fields(doc.Text(n))
	from := random.IntN(len(words))
	find, ids := strings.Join(words[from:min(len(words), from+1+random.IntN(4))], " "), []string{id}
	type args = map[string]any
	steps := []struct {
		tool string
		args args
	}{
		{"replace_text", args{"paragraph": id, "find": find, "with": "other words", "comment": "Why"}},
		{"replace_text", args{"paragraph": id, "find": find, "with": find + " and more"}},
		{"replace_text", args{"paragraph": id, "find": find, "with": ""}},
		{"insert_paragraphs", args{"after": id, "paragraphs": []string{"<b>New.</b> A clause.", "And another."}}},
		{"insert_paragraphs", args{"before": id, "paragraphs": []string{"A preamble."}}},
		{"delete_paragraphs", args{"paragraphs": ids}},
		{"move_paragraphs", args{"paragraphs": ids, "after": doc.ID(paragraphs[random.IntN(len(paragraphs))])}},
		{"split_paragraph", args{"paragraph": id, "find": find}},
		{"join_paragraphs", args{"paragraph": id}},
		{"format_text", args{"paragraph": id, "find": find, "bold": true}},
		{"format_paragraphs", args{"paragraphs": ids, "align": "center"}},
		{"edit_list", args{"paragraphs": ids, "action": []string{"indent", "letters", "remove"}[random.IntN(3)]}},
		{"insert_table", args{"after": id, "rows": [][]string{{"Item", "Fee"}, {"Setup", "5"}}, "header": true}},
		{"insert_rows", args{"after": id, "rows": [][]string{{"A", "B"}}}},
		{"delete_rows", args{"rows": ids}},
		{"insert_footnote", args{"paragraph": id, "find": find, "text": "A note."}},
		{"set_link", args{"paragraph": id, "find": find, "url": "https://example.com/terms"}},
	}
	step := steps[random.IntN(len(steps))]
	data, _ := json.Marshal(step.args) // strings always encode
	return edit.Step{Tool: step.tool, Arguments: data}
}

func TestTheAddInMatchesTheServersRedlineOnRealContracts(t *testing.T) {
	needBrowser(t)
	var names []string
	var redlines [][]byte
	var cases []hostCase
	for i, path := range docxtest.Corpus(t, "contracts") {
		sent := docxtest.Read(t, path)
		if len(docxtest.Texts(docxtest.Open(t, sent))) > 250 && !*allContracts {
			continue
		}
		session := edit.New(docxtest.Open(t, sent), edit.Options{Author: "Docket for Word", Date: time.Unix(1_800_000_000, 0)})
		random := rand.New(rand.NewPCG(uint64(i), 8))
		for made, tries := 0, 0; made < 20 && tries < 200; tries++ {
			if _, err := session.Apply(t.Context(), []edit.Step{randomStep(random, session.Document())}); err == nil {
				made++
			}
		}
		redline, err := session.Redline()
		if err != nil {
			t.Fatal(err)
		}
		names, redlines, cases = append(names, filepath.Base(path)), append(redlines, redline), append(cases, newHostCase(t, sent, redline))
	}
	newSite(t).checkRemade(names, cases, redlines)
}
