package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"
	"unicode/utf8"

	"docket/internal/docx/edit"
	"docket/internal/docx/edit/edittest"
	"docket/internal/docx/model"
	"docket/internal/docx/view"
)

// quickest is the least time that work takes in some tries.
func quickest(tries int, work func() error) (time.Duration, error) {
	var best time.Duration
	for i := range tries {
		runtime.GC()
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		if took := time.Since(start); i == 0 || took < best {
			best = took
		}
	}
	return best, nil
}

func growth() error {
	doc, err := open(contract(longest))
	if err != nil {
		return err
	}
	replacements := edittest.Replacements(doc, 21)
	fmt.Println("\n| Document | Open, 20 edits and save | Times as long | One replace_text | One new clause, renumbering | Copy of a session |\n|---|---|---|---|---|---|")
	var first time.Duration
	for _, times := range []int{1, 10} {
		file, err := edittest.Lengthened(doc, times)
		if err != nil {
			return err
		}
		whole, err := quickest(5, func() error { _, _, err := redline(file, replacements[1:]); return err })
		if err != nil {
			return err
		}
		// The first edit builds the index, which is part of the whole above.
		warm, _, err := redline(file, replacements[:1])
		if err != nil {
			return err
		}
		var copies []*edit.Session
		copying, _ := quickest(5, func() error { copies = append(copies, warm.Clone()); return nil })
		edits, err := quickest(5, func() error {
			session := copies[0]
			copies = copies[1:]
			return replace(session, replacements[1:])
		})
		if err != nil {
			return err
		}
		clause := edittest.Step("insert_paragraphs", edittest.Args{"after": firstClause(doc), "paragraphs": []string{"A new clause"}})
		renumbering, err := quickest(5, func() error {
			_, err := edit.Tools.Call(context.Background(), warm, clause.Tool, clause.Arguments)
			return err
		})
		if err != nil {
			return err
		}
		if first == 0 {
			first = whole
		}
		fmt.Printf("| %d pages | %.3f s | %.1f | %d µs | %.1f ms | %d µs |\n", 221*times, whole.Seconds(), whole.Seconds()/first.Seconds(),
			edits.Microseconds()/int64(len(replacements)-1), renumbering.Seconds()*1000, copying.Microseconds())
	}
	return nil
}

func firstClause(doc *model.Document) string {
	for n := range doc.Paragraphs(doc.Body()) {
		if doc.Number(n).Marker != "" {
			return doc.ID(n)
		}
	}
	return ""
}

func viewSize() error {
	paths, err := filepath.Glob(contract("*.docx"))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("there are no contracts in %s: %w", contract(""), os.ErrNotExist)
	}
	plain, shown, raw := 0, 0, 0
	for _, path := range paths {
		doc, err := open(path)
		if err != nil {
			return err
		}
		for _, p := range view.Paragraphs(doc) {
			plain += utf8.RuneCountInString(p.Text)
		}
		for _, story := range doc.Stories() {
			raw += utf8.RuneCountInString(doc.XML(story.Root))
		}
		shown += utf8.RuneCountInString(view.Text(doc, view.Options{}))
	}
	fmt.Printf("\n| %d contracts as | Characters | Times the plain text |\n|---|---|---|\n", len(paths))
	fmt.Printf("| Plain text | %d | 1 |\n| The text view | %d | %.3f |\n| XML | %d | %.1f |\n", plain, shown, float64(shown)/float64(plain), raw, float64(raw)/float64(plain))
	return nil
}
