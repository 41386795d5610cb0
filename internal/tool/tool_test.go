package tool

import (
	"context"
	"strings"
	"testing"
)

func TestABadCallIsAnsweredWithWhatToMend(t *testing.T) {
	type args struct {
		Find  string `json:"find"`
		Count int    `json:"count,omitempty"`
	}
	set := Set[string]{New("repeat", "", func(_ context.Context, state string, a args) (string, error) {
		return state + strings.Repeat(a.Find, a.Count), nil
	})}
	for _, c := range [][3]string{
		{"repeat", `{"find":"ab","count":2}`, ">abab"},
		{"repaet", `{}`, `did you mean "repeat"`},
		{"repeat", `{"find":`, "must be one JSON object"},
		{"repeat", ``, `"find" is required`},
		{"repeat", `{"find":"a","cuont":2}`, `did you mean "count"`},
		{"repeat", `{"find":"a","count":"two"}`, `"count" must be a whole number`},
	} {
		got, err := set.Call(t.Context(), ">", c[0], []byte(c[1]))
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c[2]) {
			t.Errorf("%s %s: %s", c[0], c[1], got)
		}
	}
}

func TestPagesStateTheirTotals(t *testing.T) {
	t.Setenv(PageSize.Name, "10")
	lines := []string{"aaaa", "bbbb", "cccc"}
	for offset, want := range map[int]string{
		0: "aaaa\nbbbb\n[rows 1 to 2 of 3; for more, call again with offset 2]",
		2: "cccc\n[rows 3 to 3 of 3; this is the end]",
		9: "[offset 9 is past the end: there are 3 rows]",
	} {
		if got := Page(lines, offset, 0, "rows"); got != want {
			t.Errorf("offset %d: %q", offset, got)
		}
	}
}
