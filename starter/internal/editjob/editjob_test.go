package editjob

import (
	"strings"
	"testing"

	"docket/schemas"
)

func TestDocumentsGetNamesOfTheirOwn(t *testing.T) {
	var files []schemas.File
	for _, name := range []string{"x/a.docx", `y\A.docx`, "a-2.docx", "../..", "a.docx"} {
		files = append(files, schemas.File{Name: name})
	}
	var names []string
	for _, file := range distinct(files, baseName) {
		names = append(names, file.Name)
	}
	if got, want := strings.Join(names, " "), "a.docx A-3.docx a-2.docx document.docx a-4.docx"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
