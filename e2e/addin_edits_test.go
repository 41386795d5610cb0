package e2e

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	dt "docket/internal/docx/docxtest"
	"docket/internal/docx/model"
	"docket/internal/docx/officejs"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/revisions"
)

// marker makes the marks of a redline by "Docket", each with an id of its own.
type marker struct{ id int }

func (m *marker) next() int                  { m.id++; return 100 + m.id }
func (m *marker) ins(items ...string) string { return dt.Ins(m.next(), "Docket", items...) }
func (m *marker) del(items ...string) string { return dt.Del(m.next(), "Docket", items...) }
func (m *marker) mark(name string) string    { return dt.Mark(name, m.next(), "Docket") }

func (m *marker) swap(old, text string) string { return m.del(old) + m.ins(text) }

// marked is a paragraph whose mark is inserted or deleted.
func (m *marker) marked(name, properties string, items ...string) string {
	return dt.P(append([]string{dt.PPr(properties, "<w:rPr>"+m.mark(name)+"</w:rPr>")}, items...)...)
}

func (m *marker) added(properties string, items ...string) string {
	return m.marked("ins", properties, m.ins(items...))
}

func (m *marker) reformatted(was, now, text string) string {
	return dt.P(dt.PPr(now, ooxml.Append(m.mark("pPrChange"), dt.PPr(was))), text)
}

func (m *marker) row(name string, cells ...string) string {
	return "<w:tr><w:trPr>" + m.mark(name) + "</w:trPr><w:tc>" + strings.Join(cells, "</w:tc><w:tc>") + "</w:tc></w:tr>"
}

func listItem(list, level int) string {
	return fmt.Sprintf(`<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, level, list)
}

// everyKindOfEdit has redlines that between them use each call that the add-in makes.
func everyKindOfEdit() map[string]dt.File {
	m := new(marker)
	const bold, note = "<w:b/>", `<w:r><w:footnoteReference w:id="%d"/></w:r>`
	long := strings.Repeat("the Supplier and ", 30)
	lettered := `<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="lowerRoman"/><w:lvlText w:val="(%1)"/></w:lvl></w:abstractNum>` +
		dt.Clauses + `<w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>`
	table := func(rows ...string) string { return "<w:tbl><w:tblPr/>" + strings.Join(rows, "") + "</w:tbl>" }
	kept := func(a, b string) string { return "<w:tr><w:tc>" + a + "</w:tc><w:tc>" + b + "</w:tc></w:tr>" }
	body := func(blocks ...string) dt.File { return dt.File{Body: strings.Join(blocks, ""), Numbering: lettered} }
	files := map[string]dt.File{
		"the third of four alike":    body(dt.P("30 days, 30 days, ", m.swap("30", "60"), " days, 30 days")),
		"both ends":                  body(dt.P(m.ins("Now "), "pay", m.ins(" promptly")), dt.P(m.del("Then "), "go", m.del(" away"))),
		"past the limit of a search": body(dt.P("Between ", m.del(long), long, m.swap("the Buyer", "us"))),
		"search codes and emoji":     body(dt.P("😀 a^p\u00a0", m.swap("x^2", "y\u00a0😀"), " aaa", m.ins("!"), "a", m.del("<w:r><w:tab/></w:r>"), `“it” `, m.swap(`"it"`, "that"))),
		"across an earlier deletion": body(dt.P(dt.Del(1, "Them", "pay "), "pay ", m.del("within "), dt.Del(2, "Them", "ten "), m.swap("days", "now"), dt.Ins(3, "Them", " in ", m.del("full")))),
		"emphasis":                   body(dt.P(dt.R("Fees.", bold), m.ins(" Plain, ", dt.R("slanted", "<w:i/>"), " plain."), dt.R(" Due", bold, ooxml.Append(m.mark("rPrChange"), "<w:rPr/>")))),
		"new and deleted paragraphs": body(m.added("", "First"), dt.P("Kept"), m.marked("del", "", m.del("Gone")), m.added("", "In its place"), dt.P("Last")),
		"at the very end":            body(dt.P("One"), m.marked("ins", "", "Two"), m.added("", "Three"), dt.P(m.ins("Four"))),
		"drafting in an empty file":  body(m.added(`<w:jc w:val="center"/>`, dt.R("Title", bold)), dt.P(m.ins("Text"))),
		"split and join":             body(m.marked("ins", "", "One."), dt.P(m.del(" "), "Two."), m.marked("del", "", "Three."), dt.P(m.ins(" "), "Four.")),
		"list items":                 body(dt.Clause(0, "Fees"), m.added(listItem(1, 1), "New"), m.reformatted(listItem(1, 0), listItem(1, 2), "Indented"), m.reformatted("", listItem(1, 0), "Listed"), m.reformatted(listItem(1, 0), `<w:jc w:val="right"/>`, "Unlisted")),
		"a new list":                 body(dt.Clause(0, "Either:"), m.added(listItem(2, 0), "this"), m.added(listItem(2, 0), "that"), dt.Clause(0, "Next")),
		"rows and cells":             body(table(kept(dt.P(dt.R("Item", bold)), dt.P("Fee")), m.row("ins", m.added("", "Setup"), m.added("", "5")+m.added("", "once")), kept(dt.P("Hosting"), dt.P(m.swap("10", "12"))), m.row("del", dt.P(m.del("Fax")), dt.P(m.del("1")))), dt.P()),
		"a new table":                body(dt.P("Above"), m.added("", "Prices:"), table(m.row("ins", m.added("", dt.R("A", bold)), m.added("", "B")), m.row("ins", m.added("", "1"), m.added("", "2"))), dt.P("Below")),
		"a style":                    {Body: m.reformatted("", `<w:pStyle w:val="Loud"/>`, "Notice"), Styles: `<w:style w:type="paragraph" w:styleId="Loud"><w:name w:val="Loud"/></w:style>`},
		"headers, footers and notes": {
			Body:   dt.P("Fees", m.ins(fmt.Sprintf(note, 2), " and costs"), " are due", fmt.Sprintf(note, 1), " ", m.swap("now", "later")),
			Header: dt.P(m.swap("Draft", "Final")), Footer: dt.P("Page", m.ins(" one")),
			Footnotes: `<w:footnote w:id="1">` + dt.P("<w:r><w:footnoteRef/></w:r>", " See ", m.swap("A", "B")) + `</w:footnote><w:footnote w:id="2">` + m.added("", " All of them") + "</w:footnote>",
		},
	}
	commented := func(id int, items string) string {
		return fmt.Sprintf(`<w:commentRangeStart w:id="%d"/>%s<w:commentRangeEnd w:id="%[1]d"/><w:r><w:commentReference w:id="%[1]d"/></w:r>`, id, items)
	}
	comments := dt.File{Body: dt.P("Pay in ", commented(0, m.swap("30", "60")), " days", commented(1, m.del(" or less"))) + m.marked("ins", "", commented(2, m.ins("New"))) + dt.P("End")}
	for id := range 3 {
		comments.Comments += fmt.Sprintf(`<w:comment w:id="%d" w:author="Docket">%s</w:comment>`, id, dt.P(fmt.Sprint("Why ", id)))
	}
	files["comments"] = comments
	return files
}

// before is a redline without the changes and comments that selected picks.
func before(t *testing.T, redline []byte, selected revisions.Selector) []byte {
	t.Helper()
	doc := resolved(t, redline, revisions.Reject, selected)
	for _, comment := range doc.Comments() {
		if selected(&model.Revision{Author: comment.Author}) {
			doc.RemoveComment(comment.ID)
		}
	}
	return dt.Save(t, doc)
}

func byDocket(r *model.Revision) bool { return r.Author == "Docket" }

func TestTheAddInMakesEveryKindOfEditAsTheRedlineHasIt(t *testing.T) {
	needBrowser(t)
	files := everyKindOfEdit()
	names := slices.Sorted(maps.Keys(files))
	var cases []hostCase
	for _, name := range names {
		file := files[name]
		redline := file.Bytes()
		if name == "a new list" {
			file.Numbering = dt.Clauses
		}
		cases = append(cases, newHostCase(t, before(t, file.Bytes(), byDocket), redline))
	}
	for i, result := range newSite(t).applyInHost(cases) {
		if len(result.Missed)+len(cases[i].manual()) > 0 || result.Tracking != "Off" {
			t.Errorf("%s: missed %q, left %q, tracking is %s", names[i], result.Missed, cases[i].manual(), result.Tracking)
		}
		sameAsRedline(t, names[i], result.File, files[names[i]].Bytes(), true)
		if names[i] == "the third of four alike" {
			var marked []string
			for _, change := range revisions.List(dt.Open(t, result.File)) {
				marked = append(marked, change.Kind+" "+change.Text)
			}
			sameLines(t, "the words that are marked", marked, []string{"deletion 30", "insertion 60"})
		}
	}
}

func TestTheAddInReportsWhatItCannotPlace(t *testing.T) {
	needBrowser(t)
	m := new(marker)
	twins := dt.Body(dt.P("Alpha"), dt.P("Pay in ", m.swap("30", "60"), " days"), dt.P("Beta"), dt.P("Pay in 30 days"), dt.P("Law of ", m.swap("Ohio", "Utah")))
	changed := newHostCase(t, before(t, twins, byDocket), twins)
	changed.Meanwhile = []string{"30", "45"}
	moved, doubtful := changed, changed
	moved.Meanwhile, moved.File = nil, dt.Body(dt.P("Pay in 30 days"), dt.P("Alpha"), dt.P("Pay in 30 days"), dt.P("Beta"), dt.P("Pay in 30 days"), dt.P("Law of Ohio"))
	doubtful.Meanwhile, doubtful.File = nil, dt.Body(dt.P("Alpha"), dt.P("Pay in 30 days"), dt.P("Law of Ohio"))

	theirs := dt.Body(dt.P("Pay", dt.Ins(1, "Them", " late"), dt.Ins(2, "Others", " fees"), " now"))
	answered := dt.Body(dt.P("Pay fees ", m.swap("now", "soon")))
	decided := newHostCase(t, theirs, answered)
	decided.Plans = slices.Insert(decided.Plans, 0, officejs.Decide(dt.Open(t, theirs), []string{"2"}, []string{"1"}))
	oldWord := decided
	oldWord.Version = 4

	results := newSite(t).applyInHost([]hostCase{changed, moved, doubtful, decided, oldWord})
	for i, want := range []struct{ name, text, missed string }{
		{"changed", "Alpha|Pay in 45 days|Beta|Pay in 30 days|Law of Utah", "stale"},
		{"moved", "Pay in 30 days|Alpha|Pay in 60 days|Beta|Pay in 30 days|Law of Utah", ""},
		{"doubtful", "Alpha|Pay in 30 days|Law of Utah", "stale"},
		{"decided", "Pay fees soon", ""},
		{"an old Word", "Pay late fees now", "failed failed stale"},
	} {
		var missed []string
		for _, outcome := range results[i].Missed {
			missed = append(missed, strings.Fields(outcome)[0])
		}
		if text := strings.Join(dt.Texts(dt.Open(t, results[i].File)), "|"); text != want.text || strings.Join(missed, " ") != want.missed {
			t.Errorf("%s: %q, missed %q", want.name, text, results[i].Missed)
		}
	}
	sameAsRedline(t, "decided", results[3].File, answered, true)
}

// Each redline that Word wrote is made again from its rejected form.
func TestTheAddInRemakesRealRedlines(t *testing.T) {
	needBrowser(t)
	var names []string
	var redlines [][]byte
	var cases []hostCase
	for _, path := range dt.Corpus(t, "revisions") {
		if redline := dt.Read(t, path); len(revisions.List(dt.Open(t, redline))) > 0 {
			names, redlines = append(names, filepath.Base(path)), append(redlines, redline)
			cases = append(cases, newHostCase(t, before(t, redline, revisions.All), redline))
		}
	}
	newSite(t).checkRemade(names, cases, redlines)
}
