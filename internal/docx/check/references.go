package check

import (
	"regexp"
	"slices"
	"strings"

	"docket/internal/docx/citation"
	"docket/internal/docx/model"
	"docket/internal/docx/ooxml"
	"docket/internal/docx/worddiff"
)

const (
	brokenReference = "broken-reference"
	wrongReference  = "wrong-reference"
)

// outline is the numbered parts of a document.
type outline struct {
	// numbered finds paragraphs by their steps joined with spaces: "4 1 a".
	numbered    map[string][]int
	attachments map[string]bool
}

func steps(number string) []string {
	return strings.FieldsFunc(strings.ToLower(number), func(r rune) bool { return strings.ContainsRune(".() ", r) })
}

func (p *proof) outline() outline {
	o := outline{map[string][]int{}, map[string]bool{}}
	for at, paragraph := range p.paragraphs {
		if key := strings.Join(steps(paragraph.number), " "); key != "" {
			o.numbered[key] = append(o.numbered[key], at)
		}
		if kind, _, ok := strings.Cut(paragraph.attachment, " "); ok {
			o.attachments[kind], o.attachments[paragraph.attachment] = true, true
		}
	}
	return o
}

// exists reports whether a number leads somewhere. Its last steps may be items
// that run on inside a clause: "4.1 The Buyer may (a) ... or (b) ...".
func (p *proof) exists(o outline, number string) bool {
	path := steps(number)
	if len(o.numbered[strings.Join(path, " ")]) > 0 {
		return true
	}
	last := path[len(path)-1]
	for n := len(path) - 1; n > 0 && n >= len(path)-strings.Count(number, "("); n-- {
		for _, at := range o.numbered[strings.Join(path[:n], " ")] {
			if p.hasItem(at, last) {
				return true
			}
		}
	}
	return false
}

// hasItem looks for "(b)" in the numbers and text of a clause and all that is under it.
func (p *proof) hasItem(at int, item string) bool {
	clause := p.paragraphs[at].number
	for _, paragraph := range p.paragraphs[at:] {
		if !strings.HasPrefix(paragraph.clause, clause) {
			break
		}
		text := strings.ToLower(" " + strings.Join(strings.Fields(paragraph.text), " "))
		if strings.HasSuffix(strings.ToLower(paragraph.number), item+")") || strings.Contains(text, " ("+item+")") {
			return true
		}
	}
	return false
}

type cited struct {
	citation.Citation
	at    int
	found bool
}

// references checks typed references against the numbers that the document has.
func (p *proof) references() {
	o := p.outline()
	byKind := map[string][]cited{}
	for at, paragraph := range p.paragraphs {
		for _, c := range citation.Find(paragraph.text) {
			switch {
			case c.External, paragraph.contents, strings.HasPrefix(c.Number, "("):
			case c.Attachment():
				whole, _, _ := strings.Cut(c.Number, "(")
				byKind[c.Kind] = append(byKind[c.Kind], cited{c, at, o.attachments[c.Kind+" "+whole]})
			default:
				byKind[c.Kind] = append(byKind[c.Kind], cited{c, at, p.exists(o, c.Number)})
			}
		}
	}
	own := ownWord(byKind)
	for _, kind := range sortedKeys(byKind) {
		elsewhere := p.citesElsewhere(o, byKind[kind], own)
		for _, c := range byKind[kind] {
			subject := c.Kind + " " + c.Number
			switch {
			case !c.found && elsewhere:
				p.report(c.at, Note, brokenReference, subject, "there is no %s in this file", subject)
			case !c.found && c.Attachment():
				p.report(c.at, Warning, brokenReference, subject, "there is no %s in this file", subject)
			case !c.found:
				p.report(c.at, Error, brokenReference, subject, "there is no %s", subject)
			case !elsewhere && !c.Attachment():
				p.compareTitle(o, c)
			}
		}
	}
}

// tally counts the different numbers that are cited, and those that lead nowhere.
func tally(citations []cited) (found, missing int) {
	seen := map[string]bool{}
	for _, c := range citations {
		switch {
		case seen[c.Number]:
		case c.found:
			found++
		default:
			missing++
		}
		seen[c.Number] = true
	}
	return found, missing
}

// habit is the number of references that show what a document means by a word.
const habit = 3

// ownWord is what the document calls its own clauses, or "" if it seldom says.
func ownWord(byKind map[string][]cited) string {
	word, most := "", habit-1
	for _, kind := range sortedKeys(byKind) {
		if found, _ := tally(byKind[kind]); found > most && !byKind[kind][0].Attachment() {
			word, most = kind, found
		}
	}
	return word
}

// citesElsewhere reports whether the document keeps a word such as "Clause" for
// the parts of another document, as a schedule does for the main agreement's.
func (p *proof) citesElsewhere(o outline, citations []cited, own string) bool {
	found, missing := tally(citations)
	kind, mostlyMissing := citations[0].Kind, missing >= habit && missing > found
	if citations[0].Attachment() {
		return !o.attachments[kind] || mostlyMissing || kind == "schedule" && p.isSchedule()
	}
	if kind == own {
		return false
	}
	return len(o.numbered) == 0 || mostlyMissing || own != "" && missing >= found || p.isSchedule() && kind == "clause"
}

var scheduleTitle = regexp.MustCompile(`(?i)^\s*(?:[\w-]+ )?(?:schedule|annex|attachment|appendix|exhibit) \w+\b`)

// isSchedule reports whether the document is itself attached to another.
func (p *proof) isSchedule() bool {
	first := slices.IndexFunc(p.paragraphs, func(p paragraph) bool { return strings.TrimSpace(p.text) != "" })
	return first >= 0 && scheduleTitle.MatchString(p.paragraphs[first].text)
}

// compareTitle finds "clause 8 (Fees)" where Fees has become clause 9.
func (p *proof) compareTitle(o outline, c cited) {
	if c.Title == "" {
		return
	}
	path := steps(c.Number)
	for n := len(path); n > 0; n-- {
		for _, at := range o.numbered[strings.Join(path[:n], " ")] {
			if title := folded(p.paragraphs[at].title); strings.Contains(title, folded(c.Title)) || title != "" && strings.Contains(folded(c.Title), title) {
				return
			}
		}
	}
	for _, target := range p.paragraphs {
		if target.number != "" && strings.EqualFold(target.title, c.Title) {
			subject := c.Kind + " " + c.Number + " (" + c.Title + ")"
			p.report(c.at, Error, wrongReference, subject, "%s: that is the heading of %s", subject, target.number)
			return
		}
	}
}

func folded(title string) string {
	words := worddiff.Split(strings.ToLower(title))
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return !worddiff.IsWord(w) || w == "and" }), " ")
}

var fieldError = regexp.MustCompile(`Error! (?:Reference source not found|Bookmark not defined)`)

// fields checks Word's own cross-references.
func (p *proof) fields(doc *model.Document) {
	bookmarks := bookmarksOf(doc)
	for at, paragraph := range p.paragraphs {
		if strings.Contains(paragraph.text, "Error! ") && fieldError.MatchString(paragraph.text) {
			text := fieldError.FindString(paragraph.text)
			p.report(at, Error, brokenReference, text, "a cross-reference shows “%s”", text)
			continue
		}
		source := doc.Paragraph(paragraph.node)
		for _, field := range source.Fields() {
			words := strings.Fields(field.Code)
			if field.Kind() != "REF" && field.Kind() != "NOTEREF" || len(words) < 2 {
				continue
			}
			if name := strings.Trim(words[1], `"`); !bookmarks[strings.ToLower(name)] {
				shown := clip(doc.Text(paragraph.node)[source.Offset(field.ResultFrom):source.Offset(field.ResultTo)])
				p.report(at, Warning, brokenReference, name, "the cross-reference “%s” has lost its target, and will show an error when Word updates it", shown)
			}
		}
	}
}

// bookmarksOf lists the bookmarks that are not in deleted paragraphs.
func bookmarksOf(doc *model.Document) map[string]bool {
	names := map[string]bool{}
	for _, story := range doc.Stories() {
		for n := range doc.Walk(story.Root) {
			if source := doc.Source(n); strings.Contains(source, "<w:bookmarkStart") && !doc.Deleted(n) {
				for s := (ooxml.Scanner{Source: source}); s.Next(); {
					if s.Name == "w:bookmarkStart" {
						names[strings.ToLower(ooxml.Attr(s.Raw(), "w:name"))] = true
					}
				}
			}
		}
	}
	return names
}
