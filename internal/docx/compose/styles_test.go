package compose

import (
	"strings"
	"testing"

	"docket/internal/docx/docxtest"
)

func TestTextWithNoStyleAddsNone(t *testing.T) {
	file, err := Markdown([]byte("# Title\n\n*Plain* **text**.\n\n1.1 A clause.\n\n| a |\n|---|\n| b |\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if n := strings.Count(docxtest.Parts(t, file)["word/styles.xml"], "<w:docDefaults"); n != 1 {
		t.Errorf("the styles have %d sets of defaults", n)
	}
}
