package edit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"docket/internal/docx/citation"
	"docket/internal/docx/model"
)

var (
	// typedClause is a number that someone typed at the start of a paragraph, as in
	// "9.2 Fees", "Section 9.2. Fees" or "ARTICLE IX".
	typedClause = regexp.MustCompile(`^\s*(?:(\d{1,3}(?:\.\d{1,3})+|\d{1,3}\.|\d{1,3}\t)\.?[ \t\x{A0}]*[\p{Lu}"“\[]|` +
		`(?i:article|section|clause)[ \x{A0}](\d{1,3}(?:\.\d{1,3})*|[IVX]+)[.:]?(?:[\s\x{A0}–—-]+[\p{Lu}"“\[]|\s*$))`)
	// typedItem is the same for a sub-clause, as in "(a) in cash".
	typedItem  = regexp.MustCompile(`^\s*(\((?:[a-z]{1,2}|[ivx]{1,5}|[A-Z]|\d{1,2})\))[\s\x{A0}]`)
	clauseWord = regexp.MustCompile(`^(?i:article|section|clause|paragraph|§)[\s\x{A0}]*`)
)

// clauseKey is a number as a citation has it: "4.1(a)" for "Section 4.1. (a)".
func clauseKey(number string) string {
	if number != "" && number[0] > '9' {
		number = number[len(clauseWord.FindString(number)):]
	}
	return citation.Normal(number)
}

func typedNumber(text string) string {
	if typed := typedClause.FindStringSubmatch(text); typed != nil {
		return strings.TrimRight(typed[1]+typed[2], ".\t")
	}
	return ""
}

func automaticNumber(doc *model.Document, n model.Node) string {
	if number := doc.Number(n); !number.Bullet {
		return number.Full()
	}
	return ""
}

// label is all that a paragraph itself says of its number, automatic or typed:
// "4.1", "4.1(a)" or only "(a)".
func label(doc *model.Document, n model.Node) string {
	if number := automaticNumber(doc, n); number != "" {
		return clauseKey(number)
	}
	return typedLabel(doc.Text(n))
}

func typedLabel(text string) string {
	if item := typedItem.FindStringSubmatch(text); item != nil {
		return item[1]
	}
	return typedNumber(text)
}

// inContents reports whether a paragraph is a line of a table of contents, which only repeats a number.
func inContents(doc *model.Document, n model.Node) bool {
	name := doc.Styles().Name(doc.Paragraph(n).Style())
	return len(name) > len("toc ") && strings.EqualFold(name[:len("toc ")], "toc ")
}

// indexClauses lists the paragraphs of the file's body by their numbers. An "(a)"
// is there as that, and as "4.1(a)" after the clause that it is in.
func (b *base) indexClauses() map[string][]model.Node {
	doc, numbered := b.original, map[string][]model.Node{}
	clause, letter := "", ""
	for n := range doc.Paragraphs(doc.Body()) {
		own := label(doc, n)
		if own == "" || inContents(doc, n) || doc.Deleted(n) {
			continue
		}
		numbered[own] = append(numbered[own], n)
		full := clause + letter + own
		switch {
		case own[0] != '(':
			clause, letter = own, ""
			continue
		case strings.Count(own, "(") > 1: // its list shows the levels between
			full = clause + own
		case letter == "" || !isRoman(own, letter):
			full, letter = clause+own, own
		}
		if full != own {
			numbered[full] = append(numbered[full], n)
		}
	}
	return numbered
}

// isRoman reports whether an item such as "(i)" is a numeral under a letter, and not the next letter.
func isRoman(item, letter string) bool {
	return strings.Trim(item, "(ivx)") == "" && (len(item) != len("(i)") || item[1] != letter[1]+1)
}

// withNumber lists the paragraphs of the body that have a clause number now.
func (s *Session) withNumber(number string) []model.Node {
	doc, wanted := s.doc, clauseKey(number)
	if wanted == "" {
		return nil
	}
	had := s.numbered()[wanted]
	found := slices.DeleteFunc(distinct(slices.Concat(had, doc.Renumbered(model.Checkpoint{}), s.changedParagraphs())), func(n model.Node) bool {
		if !doc.Attached(n) {
			return true
		}
		own := label(doc, n)
		has := own == wanted || slices.Contains(had, n) && own == label(s.original, n)
		return !has || doc.Deleted(n) || inContents(doc, n) || doc.StoryOf(n).Part != doc.MainPart()
	})
	doc.Sort(found)
	return found
}

// clause is a paragraph's number, automatic or typed.
func (s *Session) clause(n model.Node) string {
	if number := s.number(n); number != "" {
		return number
	}
	if s.doc.IsNew(n) {
		return typedNumber(s.doc.Text(n))
	}
	return typedNumber(cmp.Or(s.doc.Text(n), s.original.Text(n)))
}

// number is a paragraph's automatic number in full, or the one that it had if it is deleted.
func (s *Session) number(n model.Node) string {
	if !s.doc.IsNew(n) && s.doc.Deleted(n) {
		return automaticNumber(s.original, n)
	}
	return automaticNumber(s.doc, n)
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
