package cli

import (
	"strings"
	"testing"
)

// run executes one command line in process.
func run(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	root := newRoot()
	root.SetOut(&out)
	root.SetErr(&errs)
	status = execute(t.Context(), root, args)
	return out.String(), errs.String(), status
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	for args, want := range map[string]string{
		"pricng":       `did you mean "pricing"`,
		"docx --bogus": "unknown flag: --bogus",
	} {
		if _, stderr, status := run(t, strings.Fields(args)...); status != 2 || !strings.Contains(stderr, want) {
			t.Errorf("docket %s: status %d, %q", args, status, stderr)
		}
	}
}

func TestABadSettingIsRefusedByName(t *testing.T) {
	t.Setenv("DOCKET_MAX_FILE_SIZE", "big")
	if _, stderr, status := run(t, "docx"); status != 2 || !strings.Contains(stderr, "DOCKET_MAX_FILE_SIZE") {
		t.Errorf("status %d, %q", status, stderr)
	}
}

func TestVersionNamesTheFormat(t *testing.T) {
	if stdout, _, status := run(t, "version", "--json"); status != 0 || !strings.Contains(stdout, `"format": 1`) {
		t.Errorf("status %d, %q", status, stdout)
	}
}
