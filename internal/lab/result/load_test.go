package result

import (
	"os"
	"path/filepath"
	"testing"

	"docket/internal/testenv"
)

func TestRunsOfOtherHarnessesAreRead(t *testing.T) {
	dirs, err := Find(testenv.Shared(t, "data", "lab", "graded"))
	criteria, passed := 0, 0
	for _, dir := range dirs {
		run := Load(dir)
		if !run.Graded() || len(run.Faults) > 0 || run.Config.Task == "" || run.Metrics.TurnCount == 0 {
			t.Fatalf("%s: %v, %+v", dir, run.Faults, run.Metrics)
		}
		criteria, passed = criteria+run.Scores[0].NCriteria, passed+run.Scores[0].NPassed
	}
	if err != nil || len(dirs) != 21 || criteria != 1075 || passed != 700 {
		t.Errorf("%d runs, %d criteria, %d passed, %v", len(dirs), criteria, passed, err)
	}
}

func TestWhatCountsAsGraded(t *testing.T) {
	const whole, partial = `"criteria_results": [{"id": "A", "verdict": "PASS"}]}`, `"criteria_results": [{"id": "A", "verdict": "error"}]}`
	for name, c := range map[string]struct {
		files          map[string]string
		graded         bool
		judges, faults int
	}{
		"byte order mark and an odd type": {map[string]string{ScoresFile: "\ufeff{\"cost\": 3,\r\n" + whole}, true, 1, 0},
		"an error for a verdict":          {map[string]string{ScoresFile: "{" + partial}, false, 1, 0},
		"too few verdicts":                {map[string]string{ScoresFile: `{"n_criteria": 2,` + whole}, false, 1, 0},
		"one of two judges":               {map[string]string{"scores_a.json": "{" + whole, "ungraded_b.json": "{" + partial}, false, 2, 0},
		"a regrade that is under way":     {map[string]string{"scores_a.json": "{" + whole, "ungraded_a.json": "{" + partial}, true, 1, 0},
		"only the dual file":              {map[string]string{DualFile: `{"per_judge": {"a": {` + whole + `, "b": {` + whole + "}}"}, true, 2, 0},
		"cut short":                       {map[string]string{ScoresFile: `{"score": `}, false, 0, 1},
	} {
		dir := t.TempDir()
		for file, text := range c.files {
			if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if run := Load(dir); run.Graded() != c.graded || len(run.Scores) != c.judges || len(run.Faults) != c.faults {
			t.Errorf("%s: %+v, %v", name, run.Scores, run.Faults)
		}
	}
}
