package schemas

// Task is a benchmark task, as its task.json gives it.
type Task struct {
	Title        string   `json:"title"`
	Instructions string   `json:"instructions"`
	WorkType     string   `json:"work_type,omitempty"`
	Tags         []string `json:"tags,omitempty"`
	// DocsDir is the folder of inputs, relative to task.json. The default is "documents".
	DocsDir string `json:"docs_dir,omitempty"`
	// Deliverables maps the names that criteria use to file names.
	Deliverables map[string]string `json:"deliverables,omitempty"`
	Criteria     []Criterion       `json:"criteria"`
}

// Criterion is one pass-or-fail check in a task's rubric.
type Criterion struct {
	ID            string `json:"id"`
	Title         string `json:"title"`
	MatchCriteria string `json:"match_criteria"`
	// Deliverables are what the judge sees. With none, it sees the whole output.
	Deliverables      []string          `json:"deliverables,omitempty"`
	EvaluationOptions EvaluationOptions `json:"evaluation_options,omitzero"`
}

// EvaluationOptions say how a criterion's deliverables are shown to the judge.
type EvaluationOptions struct {
	IncludeDocxRedlines bool `json:"include_docx_redlines,omitempty"`
}
