package edit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"docket/internal/docx/citation"
	"docket/internal/docx/match"
	"docket/internal/docx/model"
	"docket/internal/docx/view"
)

// paragraph finds a paragraph that can be edited by its id, or by its clause number.
func (s *Session) paragraph(name string) (model.Node, error) {
	n, err := s.anyParagraph(name)
	if err == nil && (!s.doc.Attached(n) || s.doc.Deleted(n)) {
		return 0, fmt.Errorf("%s has been deleted, moved or joined to another paragraph; search for its text or read around it", name)
	}
	return n, err
}

// anyParagraph also finds one that is deleted.
func (s *Session) anyParagraph(name string) (model.Node, error) {
	doc := s.doc
	name = strings.TrimSpace(name)
	if n := doc.ByID(name); n != 0 && !view.IsSeparator(doc, doc.Holder(n)) {
		return n, nil
	}
	var found []string
	if wanted := citation.Normal(name); wanted != "" {
		for n := range doc.Paragraphs(doc.Body()) {
			if citation.Normal(s.clause(n)) == wanted && !doc.Deleted(n) {
				found = append(found, doc.ID(n))
			}
		}
	}
	switch len(found) {
	case 0:
		return 0, fmt.Errorf("there is no paragraph %.40q; give an id such as \"p12\" from read or search, or a clause number such as \"4.2\"", name)
	case 1:
		return doc.ByID(found[0]), nil
	}
	return 0, fmt.Errorf("%d paragraphs are numbered %s (%s); give the id of one", len(found), name, strings.Join(found[:min(len(found), 8)], ", "))
}

// blocks finds the paragraphs and tables that are named. "p4-p9" stands for all
// from the one to the other. They come in the order given, each once.
func (s *Session) blocks(names []string) ([]model.Node, error) {
	var blocks []model.Node
	seen := map[model.Node]bool{}
	for _, name := range names {
		found, err := s.blockRange(name)
		if err != nil {
			return nil, err
		}
		for _, n := range found {
			if !seen[n] {
				blocks, seen[n] = append(blocks, n), true
			}
		}
	}
	if len(blocks) == 0 {
		return nil, errors.New("name at least one paragraph")
	}
	return blocks, nil
}

func (s *Session) blockRange(name string) ([]model.Node, error) {
	from, to, isRange := strings.Cut(name, "-")
	first, err := s.paragraph(from)
	if err != nil || !isRange {
		return []model.Node{first}, err
	}
	last, err := s.paragraph(to)
	if err != nil {
		return nil, err
	}
	var blocks []model.Node
	for n := first; n != 0; n = s.doc.BlockAfter(n) {
		if !s.doc.Deleted(n) {
			blocks = append(blocks, n)
		}
		if n == last {
			return blocks, nil
		}
	}
	return nil, fmt.Errorf("%s is not a range: %s must come after %s, in the same story or table cell", name, to, from)
}

// paragraphsOf is blocks, with the paragraphs of each table in its place.
func (s *Session) paragraphsOf(names []string) ([]model.Node, error) {
	blocks, err := s.blocks(names)
	var paragraphs []model.Node
	for _, block := range blocks {
		for n := range s.doc.Paragraphs(block) {
			if !s.doc.Deleted(n) && (n == block || s.doc.Name(block) == "w:tbl") {
				paragraphs = append(paragraphs, n)
			}
		}
	}
	return paragraphs, err
}

// Passage is how a tool is told which words to work on.
type Passage struct {
	Find       string `json:"find" jsonschema:"The words, as they stand within one paragraph, without its automatic number. Quotes, dashes and spaces need not be exact."`
	Paragraph  string `json:"paragraph,omitempty" jsonschema:"Look only in this paragraph (its id)."`
	Occurrence int    `json:"occurrence,omitempty" jsonschema:"Which match in that paragraph, from 1, if it has several."`
}

// hit is a place where a passage was found.
type hit struct {
	node model.Node
	match.Range
}

// ErrNoMatch is wrapped by the refusal of a tool whose words were not found.
var ErrNoMatch = errors.New("no match")

// one finds the single place that a passage names.
func (s *Session) one(passage Passage) (hit, error) {
	hits, _, err := s.locate(passage, false, false)
	if err != nil {
		return hit{}, err
	}
	return hits[0], nil
}

// locate finds a passage: once, unless all is set. It also returns the words as
// they were found, which is without the view's tags if they were quoted with them.
func (s *Session) locate(passage Passage, all, wholeWord bool) ([]hit, string, error) {
	if match.Fold(passage.Find) == "" {
		return nil, "", errors.New("find is empty; give the words to look for")
	}
	var within model.Node
	if passage.Paragraph != "" {
		var err error
		if within, err = s.paragraph(passage.Paragraph); err != nil {
			return nil, "", err
		}
	}
	query := match.Query{Text: passage.Find, WholeWord: wholeWord}
	hits := s.matches(query, within, all)
	if bare := withoutTags(passage.Find); len(hits) == 0 && bare != passage.Find {
		query.Text = bare
		hits = s.matches(query, within, all)
	}
	switch nth := passage.Occurrence; {
	case len(hits) == 0:
		return nil, "", s.noMatch(query.Text, within)
	case nth != 0 && (within == 0 && len(hits) > 1 || all):
		return nil, "", errors.New("occurrence counts within one paragraph: give paragraph with it, and not all")
	case nth < 0 || nth > len(hits):
		return nil, "", fmt.Errorf("there is no occurrence %d: %s", nth, s.listHits(query.Text, hits))
	case nth > 0:
		hits = hits[nth-1 : nth]
	case len(hits) > 1 && !all:
		// A quotation that is right to the letter in one place means that place.
		exact := slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return s.doc.Text(h.node)[h.From:h.To] != query.Text })
		if len(exact) != 1 {
			return nil, "", fmt.Errorf("%s\nQuote more words, or give paragraph (with occurrence if need be), or all where the tool takes it", s.listHits(query.Text, hits))
		}
		hits = exact
	}
	return hits, query.Text, nil
}

// matches finds a query in one paragraph, or in the document. Comments talk
// about the text, so one counts only when nothing else matches.
func (s *Session) matches(query match.Query, within model.Node, all bool) []hit {
	candidates := []model.Node{within}
	if within == 0 {
		candidates = s.candidates(query)
	}
	var hits, inComments []hit
	for _, n := range candidates {
		found := query.In(s.doc.Text(n))
		if len(found) == 0 || !s.doc.Attached(n) || s.doc.Deleted(n) || view.IsSeparator(s.doc, s.doc.Holder(n)) {
			continue
		}
		for _, r := range found {
			if within != 0 || s.doc.StoryOf(n).Kind != model.Comment {
				hits = append(hits, hit{n, r})
			} else if !all && !s.doc.IsNew(n) {
				inComments = append(inComments, hit{n, r})
			}
		}
	}
	if len(hits) == 0 {
		return inComments
	}
	return hits
}

func (s *Session) candidates(query match.Query) []model.Node {
	candidates := slices.DeleteFunc(s.doc.Changed(model.Checkpoint{}), func(n model.Node) bool { return s.doc.Name(n) != "w:p" })
	paragraphs := s.paragraphs()
	for _, i := range s.index().Candidates(query) {
		candidates = append(candidates, paragraphs[i])
	}
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

func (s *Session) listHits(find string, hits []hit) string {
	const shown = 8
	list := fmt.Sprintf("%q matches %s:", match.Start(find, 80), count(len(hits), "place"))
	for _, h := range hits[:min(len(hits), shown)] {
		list += "\n" + s.excerpt(h, 40)
	}
	if len(hits) > shown {
		list += fmt.Sprintf("\nand %d more", len(hits)-shown)
	}
	return list
}

// excerpt shows a place with the words around it.
func (s *Session) excerpt(h hit, margin int) string {
	label := view.Label(s.doc, h.node, false)
	if story := s.doc.StoryOf(h.node).Kind; story != model.Body {
		label = "(" + story + ") " + label
	}
	return label + " " + strings.ReplaceAll(match.Excerpt(s.doc.Text(h.node), h.Range, margin), "\n", "<br>")
}

// noMatch explains that words were not found, and shows the passages most like them.
func (s *Session) noMatch(find string, within model.Node) error {
	where := "the document"
	if within != 0 {
		where = s.doc.ID(within)
	}
	advice := ""
	if strings.Contains(strings.TrimSpace(find), "\n") {
		advice = " A match cannot run from one paragraph into the next."
	}
	if nearest := s.nearest(find); len(nearest) > 0 {
		advice += " The nearest passages are:\n" + strings.Join(nearest, "\n")
	}
	return fmt.Errorf("%w for %q in %s.%s", ErrNoMatch, match.Start(find, 120), where, advice)
}

func (s *Session) nearest(text string) []string {
	const shown, least = 3, 0.25
	type candidate struct {
		hit
		share float64
	}
	var candidates []candidate
	like := match.Like(text)
	for n := range s.doc.Paragraphs(0) {
		if passage, share := like.Best(s.doc.Text(n)); share >= least && !s.doc.Deleted(n) {
			candidates = append(candidates, candidate{hit{n, passage}, share})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.share, a.share) })
	var lines []string
	for _, c := range candidates[:min(len(candidates), shown)] {
		lines = append(lines, s.excerpt(c.hit, 40))
	}
	return lines
}

// count is "1 place" or "3 places".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// typedClause is a number that someone typed at the start of a paragraph, as in "9.2 Fees".
var typedClause = regexp.MustCompile(`^\s*(\d{1,3}(?:\.\d{1,3})+|\d{1,3}\.|\d{1,3}\t)\.?[ \t\x{A0}]*[\p{Lu}"“\[]`)

// clause is a paragraph's number, automatic or typed.
func (s *Session) clause(n model.Node) string {
	if number := s.number(n); number != "" {
		return number
	}
	text := s.doc.Text(n)
	if text == "" && !s.doc.IsNew(n) {
		text = s.original.Text(n)
	}
	if typed := typedClause.FindStringSubmatch(text); typed != nil {
		return strings.TrimRight(typed[1], ".\t")
	}
	return ""
}

// number is a paragraph's automatic number in full, or the one that it had if it is deleted.
func (s *Session) number(n model.Node) string {
	number := s.doc.Number(n)
	if number.Marker == "" && !s.doc.IsNew(n) && s.doc.Deleted(n) {
		number = s.original.Number(n)
	}
	if number.Bullet {
		return ""
	}
	return number.Full()
}

// name is a paragraph's id, with its number if it has one.
func (s *Session) name(n model.Node) string {
	if clause := s.clause(n); clause != "" {
		return s.doc.ID(n) + " (" + clause + ")"
	}
	return s.doc.ID(n)
}

// names lists paragraphs for a tool's result.
func (s *Session) names(paragraphs []model.Node) string {
	const shown = 20
	var names []string
	for _, n := range paragraphs[:min(len(paragraphs), shown)] {
		names = append(names, s.name(n))
	}
	if len(paragraphs) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(paragraphs)-shown))
	}
	return strings.Join(names, ", ")
}
