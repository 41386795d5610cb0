package result

import (
	"os"
	"path/filepath"
	"strings"
)

// SweepsDir is the folder, in a results folder, that holds one <job id>.json for each sweep.
const SweepsDir = "sweeps"

// Sweep lists the runs that a sweep is to make. It is written before the first
// of them, so that a report can count the ones that are missing.
type Sweep struct {
	ID        string `json:"id"`
	StartedAt string `json:"started_at"`
	// Tasks is the folder that the tasks came from.
	Tasks   string     `json:"tasks"`
	Models  []string   `json:"models"`
	Judges  []string   `json:"judges"`
	Repeats int        `json:"repeats"`
	Runs    []Expected `json:"runs"`
}

// Expected is one run of a sweep.
type Expected struct {
	// RunID is the run's folder below the results folder, with slashes.
	RunID    string `json:"run_id"`
	Task     string `json:"task"`
	Model    string `json:"model"`
	Repeat   int    `json:"repeat"`
	Criteria int    `json:"criteria"`
	// Error says why the run could not be made, once that is known.
	Error string `json:"error,omitempty"`
}

// Sweeps reads the manifests of the sweeps that wrote to a results folder.
func Sweeps(results string) ([]Sweep, error) {
	entries, _ := os.ReadDir(filepath.Join(results, SweepsDir)) // no folder, no sweeps
	var sweeps []Sweep
	for _, entry := range entries {
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		var sweep Sweep
		if _, err := ReadJSON(filepath.Join(results, SweepsDir, entry.Name()), &sweep); err != nil {
			return nil, err
		}
		sweeps = append(sweeps, sweep)
	}
	return sweeps, nil
}
