package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"docket/internal/lab/result"
	"docket/internal/lab/task"
)

// A rule scores how well a file stands for a deliverable; zero is not at all.
// It is told how many unclaimed files have the deliverable's extension.
type rule struct {
	how   string
	score func(want, file string, sameKind int) int
}

// rules are tried in order, each for all the deliverables before the next, so
// that a guess never takes a file which another deliverable names.
var rules = []rule{
	{"exact", func(want, file string, _ int) int { return count(want == file) }},
	{"name", func(want, file string, _ int) int { return count(strings.EqualFold(path.Base(want), path.Base(file))) }},
	{"words", func(want, file string, _ int) int { return count(couldBe(want, file)) * sharedWords(want, file) }},
	{"extension", func(want, file string, sameKind int) int { return count(sameKind == 1 && couldBe(want, file)) }},
	{"stem", func(want, file string, _ int) int { return count(stem(want) == stem(file)) }},
}

// Match finds the output file for each expected name, with no model. A file is claimed once.
func Match(expected, output []string) []result.Match {
	matches := make([]result.Match, len(expected))
	for i, want := range expected {
		matches[i] = result.Match{Expected: want, How: "missing"}
	}
	// Of files that fit equally the shallowest wins, since drafts and sources tend to be in subfolders.
	free := slices.SortedFunc(slices.Values(output), func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), strings.Compare(a, b))
	})
	for _, r := range rules {
		for m, f := r.best(matches, free); m >= 0; m, f = r.best(matches, free) {
			matches[m].File, matches[m].How = free[f], r.how
			free = slices.Delete(free, f, f+1)
		}
	}
	return matches
}

// best returns the unmatched deliverable and the free file that fit best, or -1.
func (r rule) best(matches []result.Match, free []string) (match, file int) {
	match, top := -1, 0
	for m, candidate := range matches {
		if candidate.File != "" {
			continue
		}
		sameKind := 0
		for _, name := range free {
			sameKind += count(couldBe(candidate.Expected, name))
		}
		for f, name := range free {
			if score := r.score(candidate.Expected, name, sameKind); score > top {
				match, file, top = m, f, score
			}
		}
	}
	return match, file
}

// couldBe leaves out a file named "output", which some harnesses fill with the conversation.
func couldBe(want, file string) bool {
	return strings.EqualFold(path.Ext(want), path.Ext(file)) && stem(file) != "output"
}

func stem(name string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
}

func sharedWords(a, b string) (shared int) {
	words := func(name string) []string {
		all := strings.FieldsFunc(stem(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return slices.Compact(slices.Sorted(slices.Values(all)))
	}
	for _, word := range words(a) {
		shared += count(slices.Contains(words(b), word))
	}
	return shared
}

func count(ok bool) int {
	if ok {
		return 1
	}
	return 0
}

// isWorkProduct leaves out what tools leave beside the work: dependencies, lock files, source maps.
func isWorkProduct(name string) bool {
	litter := []string{"node_modules", "__pycache__", "venv", "site-packages", "package-lock.json"}
	for element := range strings.SplitSeq(name, "/") {
		if slices.Contains(litter, element) || strings.HasPrefix(element, ".") || task.IsLitter(element) {
			return false
		}
	}
	return path.Ext(name) != ".lock" && path.Ext(name) != ".map"
}
