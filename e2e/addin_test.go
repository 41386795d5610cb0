package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	dt "docket/internal/docx/docxtest"
	"docket/internal/llm/llmtest"
	"docket/schemas"
)

// paneModel answers the requests that browser/addin.js makes.
func paneModel(s site) func(llmtest.Request) llmtest.Reply {
	type args = map[string]any
	await := func(r llmtest.Request, file string) {
		for _, err := os.Stat(s.path(file)); err != nil; _, err = os.Stat(s.path(file)) {
			select {
			case <-r.Gone:
				return
			case <-time.After(50 * time.Millisecond):
			}
		}
	}
	return func(r llmtest.Request) llmtest.Reply {
		switch last := r.Messages[len(r.Messages)-1]; {
		case last.Role == "tool":
			return llmtest.Say("I have made the changes. **Payment** now favours the customer.")
		case strings.Contains(last.Text, "What does this mean?") && strings.Count(string(r.Body), "thirty (30) days") > 1:
			return llmtest.Say("You have a month to pay each invoice. <img src=x onerror=alert(1)>")
		case strings.Contains(last.Text, "Revise it") && strings.Contains(string(r.Body), "a month to pay"):
			return llmtest.Call("replace_text", args{"find": "thirty (30)", "with": "sixty (60)", "comment": "Our payment run is bimonthly. <img src=x>"}).
				And("insert_paragraphs", args{"after": "p2", "paragraphs": []string{"The Customer may withhold any sum that it disputes in good faith."}, "reason": "Protects our leverage."}).
				And("insert_rows", args{"after": "p6", "rows": [][]string{{"Support", "Included"}}}).
				And("format_text", args{"find": "one year", "bold": true})
		case strings.Contains(last.Text, "Slowly"):
			await(r, "go-on")
			return llmtest.Call("replace_text", args{"find": "Ohio", "with": "Utah"}).And("replace_text", args{"find": "one year", "with": "two years"})
		case strings.Contains(last.Text, "Never mind"):
			await(r, "never")
			return llmtest.Say("Too late.")
		case strings.Contains(last.Text, "Fail, please"):
			return llmtest.Fail(400, "invalid_request_error", "The model refused this request.")
		}
		return llmtest.Say("That is all.")
	}
}

func TestTheTaskPane(t *testing.T) {
	needBrowser(t)
	s := newSite(t)
	s, _ = s.withModel(paneModel(s))
	s.write("agreement.docx", dt.File{Numbering: dt.Clauses, Body: dt.Clause(0, "Fees") +
		dt.Clause(1, "The Customer shall pay each invoice within thirty (30) days of receiving it, without set-off.") +
		dt.Table([]string{"Service", "Monthly fee"}, []string{"Hosting", "$900"}) +
		dt.Clause(0, "This Agreement lasts for one year.") + dt.Clause(0, "The law of Ohio governs it."),
	}.Bytes())
	server := s.serve()
	server.browse("addin.js", nil)

	jobs := decode[[]schemas.Job](t, server.call(200, "GET", "/api/v1/jobs", nil))
	result := decode[schemas.EditResult](t, server.call(200, "GET", "/api/v1/jobs/"+jobs[len(jobs)-2].Job+"/result", nil))
	redline := server.call(200, "GET", "/api/v1/files/"+string(result.Documents[0].Output.Ref), nil)
	sameAsRedline(t, "the revision", s.read("edited.docx"), []byte(redline), true)
	if texts := dt.Texts(dt.Open(t, s.read("edited.docx"))); !slices.Contains(texts, "Included") || !strings.HasPrefix(texts[2], "1.2 The Customer may withhold") {
		t.Errorf("the revision reads %q", texts)
	}
	sameLines(t, "after typing meanwhile", dt.Texts(dt.Open(t, s.read("stale.docx")))[6:], []string{"2. This Agreement lasts for two years.", "3. The law of Iowa governs it."})
}
