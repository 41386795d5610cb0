package minizinc

import (
	"errors"
	"os/exec"
)

// Installed says what is missing for a solver to run, or returns nil.
func Installed(solver string) error {
	if _, err := exec.LookPath("minizinc"); err != nil {
		return errors.New("the minizinc program is not installed")
	}
	_, err := chocoCommand(solver)
	return err
}
