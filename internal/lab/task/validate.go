package task

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"docket/internal/extract"
	"docket/internal/files"
	"docket/internal/settings"
)

// Checked is a task and all that is wrong with it.
type Checked struct {
	ID        string   `json:"id"`
	Valid     bool     `json:"valid"`
	Criteria  int      `json:"criteria"`
	Documents int      `json:"documents"`
	Problems  Problems `json:"problems"`
}

// Validate checks tasks and their documents. With deep it also reads every
// document, and warns of those that have no text and of dates in the rubric that are in none.
func Validate(ctx context.Context, folders []Folder, deep bool) ([]Checked, error) {
	var all []Checked
	var last reading // tasks that share their documents are neighbours
	for _, f := range folders {
		t, problems := Read(f)
		if dir := t.DocumentsDir(); dir != last.dir {
			last = readDocuments(ctx, t, deep)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		problems = append(append(Problems{}, problems...), last.problems...)
		if deep && last.count > 0 {
			t.checkDates(last.dates, &problems)
		}
		all = append(all, Checked{f.ID, problems.Err(f.Dir) == nil, len(t.Criteria), last.count, problems})
	}
	return all, nil
}

// reading is what was learnt from one documents folder.
type reading struct {
	dir      string
	count    int
	dates    map[string]bool
	problems Problems
}

func readDocuments(ctx context.Context, t *Task, deep bool) reading {
	documents, problems := t.Documents()
	r := reading{t.DocumentsDir(), len(documents), map[string]bool{}, problems}
	for _, d := range documents {
		if !deep || ctx.Err() != nil {
			break
		}
		text, err := textOf(ctx, d)
		if err != nil {
			r.problems.warn("unreadable_document", "the agent cannot read the document %v", err)
		}
		for _, date := range datesIn(text) {
			r.dates[date] = true
		}
	}
	return r
}

func textOf(ctx context.Context, d Document) (string, error) {
	data, err := files.Read(d.Path, settings.MaxFileSize)
	if err != nil {
		return "", err
	}
	document, err := extract.File(ctx, d.Name, data, extract.Options{Markup: true})
	if err != nil {
		return "", err
	}
	if len(document.Sections) == 0 {
		return "", fmt.Errorf("%s: %s", d.Name, strings.Join(document.Notes, "; "))
	}
	return document.Text(), nil
}

// checkDates only warns, since a criterion may ask for a date that is worked out, such as a deadline.
func (t *Task) checkDates(known map[string]bool, problems *Problems) {
	given := datesIn(t.Instructions)
	for _, c := range t.Criteria {
		absent := slices.DeleteFunc(datesIn(c.MatchCriteria), func(date string) bool { return known[date] || slices.Contains(given, date) })
		if len(absent) > 0 {
			problems.warn("absent_fact", "criterion %s cites %s, which is in no document; check that it can be worked out",
				c.ID, strings.Join(slices.Compact(slices.Sorted(slices.Values(absent))), " and "))
		}
	}
}

const monthPattern = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`

// dateForms give the order of the year, the month and the day in each pattern.
var dateForms = []struct {
	pattern  *regexp.Regexp
	template string
	layout   string
}{
	{regexp.MustCompile(`(?i)\b` + monthPattern + `[\s\pZ]+(\d\d?)(?:st|nd|rd|th)?,?[\s\pZ]+(\d{4})`), "$3 $1 $2", "2006 Jan 2"},
	{regexp.MustCompile(`(?i)\b(\d\d?)(?:st|nd|rd|th)?(?: day of)?[\s\pZ]+` + monthPattern + `,?[\s\pZ]+(\d{4})`), "$3 $2 $1", "2006 Jan 2"},
	{regexp.MustCompile(`\b(\d{4})-(\d\d)-(\d\d)`), "$1 $2 $3", "2006 1 2"},
	{regexp.MustCompile(`\b(\d\d?)/(\d\d?)/(\d{4})`), "$3 $1 $2", "2006 1 2"},
}

// datesIn returns the dates in a text, as 2006-01-02.
func datesIn(text string) []string {
	var dates []string
	for _, form := range dateForms {
		for _, at := range form.pattern.FindAllStringSubmatchIndex(text, -1) {
			if date, err := time.Parse(form.layout, string(form.pattern.ExpandString(nil, form.template, text, at))); err == nil {
				dates = append(dates, date.Format(time.DateOnly))
			}
		}
	}
	return dates
}
