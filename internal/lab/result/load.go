package result

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"docket/internal/fault"
	"docket/internal/files"
	"docket/internal/settings"
)

// Run is what a run's folder holds, but for its transcript and output.
type Run struct {
	Dir string
	// Config's Task, Model and RunID are filled from the other files where
	// config.json lacks them, and Model and RunID at last from the folder's path.
	Config  Config
	Metrics Metrics
	// Scores has one entry for each judge, sorted by judge. Some may not be Complete.
	Scores []Scores
	// Faults name the files that could not be read.
	Faults []error
}

// Graded reports whether the run has been judged, and every judge has given every verdict.
func (r Run) Graded() bool {
	return len(r.Scores) > 0 && !slices.ContainsFunc(r.Scores, func(s Scores) bool { return !s.Complete() })
}

// Find lists the run folders at or below root, in order of path.
func Find(root string) ([]string, error) {
	entries, err := os.ReadDir(root)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fault.Inputf("cannot read the folder %s: %w", root, pathErr.Err)
	}
	if filepath.Base(root) == SweepsDir && !slices.ContainsFunc(entries, fs.DirEntry.IsDir) {
		return nil, nil // its files are named by job ids, which may be any word
	}
	if isRun(entries) {
		return []string{root}, nil
	}
	var dirs []string
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			below, err := Find(filepath.Join(root, entry.Name()))
			if err != nil {
				return nil, err
			}
			dirs = append(dirs, below...)
		}
	}
	return dirs, nil
}

// isRun tells a run's folder by its entries. A config.json alone is not enough,
// unless nothing lies below it, since other things have one too.
func isRun(entries []fs.DirEntry) bool {
	hasConfig, hasFolders := false, false
	for _, entry := range entries {
		name := entry.Name()
		if name == MetricsFile || isScores(name) || name == OutputDir && entry.IsDir() {
			return true
		}
		hasConfig = hasConfig || name == ConfigFile
		hasFolders = hasFolders || entry.IsDir()
	}
	return hasConfig && !hasFolders
}

func isScores(name string) bool {
	return name == ScoresFile || filepath.Ext(name) == ".json" &&
		(strings.HasPrefix(name, "scores_") || strings.HasPrefix(name, "ungraded_"))
}

// Load reads a run's folder. A file that is absent leaves its part empty, and
// one that is damaged is named in Faults.
func Load(dir string) Run {
	r := Run{Dir: dir}
	r.read(ConfigFile, &r.Config)
	var metrics struct {
		Metrics
		// Other harnesses' names for the same things.
		Turns     int     `json:"turns"`
		Duration  float64 `json:"duration_seconds"`
		Documents int     `json:"num_documents"`
		Completed bool    `json:"completed"`
	}
	r.read(MetricsFile, &metrics)
	r.Metrics = metrics.Metrics
	r.Metrics.TurnCount = cmp.Or(metrics.TurnCount, metrics.Turns)
	r.Metrics.WallClockSeconds = cmp.Or(metrics.WallClockSeconds, metrics.Duration)
	r.Metrics.TotalDocuments = cmp.Or(metrics.TotalDocuments, metrics.Documents)
	r.Metrics.FinishedCleanly = metrics.FinishedCleanly || metrics.Completed
	r.readScores()

	var scored Scores
	if len(r.Scores) > 0 {
		scored = r.Scores[0]
	}
	absolute, _ := filepath.Abs(dir) // at worst the names below are "."
	modelDir := filepath.Base(filepath.Dir(absolute))
	c := &r.Config
	c.Task = cmp.Or(c.Task, r.Metrics.Task, scored.Task)
	c.Model = cmp.Or(c.Model, r.Metrics.Model, modelDir)
	c.RunID = cmp.Or(c.RunID, r.Metrics.RunID, scored.RunID, strings.TrimPrefix(c.Task+"/"+modelDir+"/"+filepath.Base(absolute), "/"))
	return r
}

// readScores takes for each judge the first complete grading among its own
// file, scores.json and the dual file, or else an incomplete one.
func (r *Run) readScores() {
	byJudge := map[string]Scores{}
	add := func(s Scores) {
		for i := range s.CriteriaResults {
			s.CriteriaResults[i].Verdict = strings.ToLower(strings.TrimSpace(s.CriteriaResults[i].Verdict))
		}
		if earlier, ok := byJudge[s.JudgeModel]; !ok || !earlier.Complete() && s.Complete() {
			byJudge[s.JudgeModel] = s
		}
	}
	entries, _ := os.ReadDir(r.Dir) // an unreadable folder has no scores
	for _, entry := range slices.Backward(entries) {
		var s Scores
		if name := entry.Name(); isScores(name) && name != DualFile && r.read(name, &s) {
			s.JudgeModel = cmp.Or(s.JudgeModel, judgeIn(name))
			add(s)
		}
	}
	var dual Dual
	r.read(DualFile, &dual)
	for judge, s := range dual.PerJudge {
		if s.JudgeModel = cmp.Or(s.JudgeModel, judge); len(s.CriteriaResults) > 0 {
			add(s)
		}
	}
	for _, judge := range slices.Sorted(maps.Keys(byJudge)) {
		r.Scores = append(r.Scores, byJudge[judge])
	}
}

// judgeIn is the judge in the name of a scores file.
func judgeIn(name string) string {
	_, judge, _ := strings.Cut(strings.TrimSuffix(name, ".json"), "_")
	return judge
}

func (r *Run) read(name string, into any) bool {
	found, err := ReadJSON(filepath.Join(r.Dir, name), into)
	if err != nil {
		r.Faults = append(r.Faults, err)
	}
	return found && err == nil
}

// ReadJSON decodes a result file, if there is one.
func ReadJSON(path string, into any) (found bool, err error) {
	data, err := files.Read(path, settings.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return true, err
	}
	if err := decode(files.Text(data), into); err != nil {
		return true, fault.Inputf("%s is malformed JSON: %w", path, err)
	}
	return true, nil
}

// decode passes over a field that another harness gave another type.
func decode(text string, into any) error {
	err := json.Unmarshal([]byte(text), into)
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && typeErr.Field != "" {
		return nil
	}
	return err
}

// Transcript reads the transcript of the run in dir, which is empty if it has none.
func Transcript(dir string) ([]Entry, error) {
	path := filepath.Join(dir, TranscriptFile)
	data, err := files.Read(path, settings.MaxFileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for i, line := range strings.Split(files.Text(data), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var entry Entry
		if err := decode(line, &entry); err != nil {
			return entries, fault.Inputf("%s is malformed JSON at line %d: %w", path, i+1, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
