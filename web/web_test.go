package web

import (
	"io/fs"
	"regexp"
	"testing"
)

// Faded text loses its contrast, often in a state too brief for a browser test to catch.
func TestNothingIsFadedThroughOpacity(t *testing.T) {
	fading := regexp.MustCompile(`.*opacity.*`)
	for _, pattern := range []string{"*/*.css", "*/*.js"} {
		names, err := fs.Glob(Files, pattern)
		if err != nil || len(names) == 0 {
			t.Fatalf("no files match %s: %v", pattern, err)
		}
		for _, name := range names {
			text, err := Files.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			if line := fading.Find(text); line != nil {
				t.Errorf("%s should use a colour that keeps its contrast, such as --quiet: %s", name, line)
			}
		}
	}
}
