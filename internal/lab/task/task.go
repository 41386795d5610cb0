// Package task finds, reads and checks tasks in the Legal Agent Benchmark's
// format: a folder that holds task.json and the matter's documents.
package task

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"docket/schemas"
)

// FileName is the file that makes a folder a task.
const FileName = "task.json"

// Task is a task's definition and where it was found.
type Task struct {
	schemas.Task
	// ID is the path below the benchmark's tasks folder, such as "corporate/review".
	ID string `json:"id"`
	// Dir is the task's folder on this machine.
	Dir string `json:"-"`
}

// Area is the practice area of a task id: its first element.
func Area(id string) string {
	area, _, _ := strings.Cut(id, "/")
	return area
}

// Hash identifies what the agent is asked and how it is graded. It does not
// change with the layout of task.json, or with the documents, which grading
// does not need.
func (t *Task) Hash() string {
	graded := t.Task
	graded.Tags, graded.WorkType, graded.DocsDir = nil, "", ""
	data, _ := json.Marshal(graded) // strings and maps of strings always encode
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Files returns the names of the files that a criterion is judged on. With
// none, it is judged on the whole output.
func (t *Task) Files(c schemas.Criterion) []string {
	var names []string
	for _, name := range c.Deliverables {
		if file, ok := t.Deliverables[name]; ok {
			name = file
		}
		if name = fileName(name); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Expected returns the names of all the files that the task asks for, sorted.
func (t *Task) Expected() []string {
	var names []string
	for _, file := range t.Deliverables {
		names = append(names, fileName(file))
	}
	for _, c := range t.Criteria {
		names = append(names, t.Files(c)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// fileName is a deliverable's path from the output folder, however a rubric spells it.
func fileName(given string) string {
	return strings.TrimPrefix(path.Clean(slashed(strings.TrimSpace(given))), "output/")
}
