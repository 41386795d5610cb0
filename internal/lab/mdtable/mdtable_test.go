package mdtable

import (
	"fmt"
	"testing"
)

func TestSplit(t *testing.T) {
	got := fmt.Sprintf("%q", Split("Costs\r\n| a | b \\| c |\r\n|---|:-:|\n| - | - |\n\n| x\n| y |  |"))
	if want := `[{[] "Costs"} {[["a" "b | c"] ["-" "-"]] ""} {[] ""} {[["x"] ["y" ""]] ""}]`; got != want {
		t.Errorf("got %s", got)
	}
}
