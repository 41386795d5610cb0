package officejs

import (
	"encoding/json"
	"strings"
	"testing"

	dt "docket/internal/docx/docxtest"
	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
)

// The browser tests in e2e apply plans. These pin their shape, and what is left to a person.

func derive(t *testing.T, blocks ...string) *Plan {
	t.Helper()
	redline := dt.Open(t, dt.Body(blocks...))
	sent := redline.Clone()
	if err := revisions.Resolve(sent, revisions.Reject, func(r *model.Revision) bool { return r.Author == "Docket" }); err != nil {
		t.Fatal(err)
	}
	return Derive(sent, redline)
}

func sameJSON(t *testing.T, got any, want string) {
	t.Helper()
	if data, err := json.Marshal(got); err != nil || string(data) != want {
		t.Errorf(" got %s\nwant %s", data, want)
	}
}

func TestOffsetsAreJavaScriptsAndSkipEarlierDeletions(t *testing.T) {
	plan := derive(t, dt.P("Title"), dt.P("😀 ", dt.Del(1, "Them", "gone "), dt.Ins(2, "Them", "in "), dt.Del(3, "Docket", "30"), dt.Ins(4, "Docket", "60"), " days"))
	sameJSON(t, plan.Stories, `[{"kind":"body","index":0,"texts":["Title","😀 in 30 days"]}]`)
	sameJSON(t, plan.Edits, `[{"kind":"change","story":0,"paragraph":1,"through":1,"spans":[{"from":6,"to":8,"runs":[{"text":"60"}]}],"after":"😀 in 60 days"}]`)
}

func TestWhatOfficeJSCannotDoIsListed(t *testing.T) {
	newCell := "<w:tc><w:tcPr>" + dt.Mark("cellIns", 1, "Docket") + "</w:tcPr>" + dt.P(dt.Ins(2, "Docket", "New")) + "</w:tc></w:tr>"
	for want, block := range map[string]string{
		"Insert a column":   strings.Replace(dt.Table([]string{"Old"}), "</w:tr>", newCell, 1),
		"Change a text box": dt.P("Host", dt.TextBox(dt.P("Boxed", dt.Ins(1, "Docket", " more")))),
		"Change formatting": dt.P(dt.R("Loud", "<w:caps/>", ooxml.Append(dt.Mark("rPrChange", 1, "Docket"), "<w:rPr/>"))),
		"Delete a note":     dt.P("Kept", dt.Del(1, "Docket", `<w:r><w:footnoteReference w:id="2"/></w:r>`)),
	} {
		if plan := derive(t, block, dt.P()); len(plan.Edits) > 0 || len(plan.Manual) != 1 || !strings.HasPrefix(plan.Manual[0], want) {
			t.Errorf("%s: %+v", want, plan)
		}
	}
}

func TestRepliesAndDecisionsNameWhatTheyAreAbout(t *testing.T) {
	comment := func(id, key, author, text string) string {
		return `<w:comment w:id="` + id + `" w:author="` + author + `"><w:p w14:paraId="` + key + `">` + dt.R(text) + "</w:p></w:comment>"
	}
	file := dt.File{Body: dt.P(dt.Ins(5, "Them", "so"), " and ", dt.Ins(6, "Them", "so")), Comments: comment("0", "A", "Them", "Why?") + comment("1", "B", "Them", "Why?")}
	sent := dt.Open(t, file.Bytes())
	sameJSON(t, Decide(sent, nil, []string{"6"}).Edits,
		`[{"kind":"reject","story":0,"paragraph":0,"through":0,"target":{"author":"Them","text":"so","type":"Added","nth":1,"among":2}}]`)

	file.Comments += comment("2", "C", "Docket", "Because.")
	redline := dt.Open(t, file.Bytes())
	name, threads, err := redline.EnsurePart("commentsExtended")
	if err == nil {
		err = redline.SetPart(name, ooxml.Append(threads, `<w15:commentEx w15:paraId="C" w15:paraIdParent="B"/>`))
	}
	if err != nil {
		t.Fatal(err)
	}
	sameJSON(t, Derive(sent, redline).Edits,
		`[{"kind":"reply","story":0,"paragraph":0,"through":0,"target":{"author":"Them","text":"Why?","nth":1,"among":2},"text":"Because."}]`)
}

func TestTextThatCameAndWentIsNotWritten(t *testing.T) {
	mark := dt.PPr("<w:rPr>" + dt.Mark("ins", 1, "Docket") + dt.Mark("del", 2, "Docket") + "</w:rPr>")
	plan := derive(t, dt.P(mark, dt.Ins(3, "Docket", dt.Del(4, "Docket", "Passing"))), dt.P("Kept"))
	sameJSON(t, plan, `{"stories":[{"kind":"body","index":0,"texts":["Kept"]}],"edits":[],"lists":{},"manual":[]}`)
}
