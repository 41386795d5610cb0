package docxtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// OpenInLibreOffice counts the files that it can read and write out as text.
func OpenInLibreOffice(paths []string, scratch string) (opened int, err error) {
	if len(paths) == 0 {
		return 0, nil
	}
	args := []string{"-env:UserInstallation=file://" + filepath.ToSlash(scratch) + "/profile", "--headless", "--convert-to", "txt:Text", "--outdir", scratch}
	if said, err := exec.Command("soffice", append(args, paths...)...).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("running LibreOffice: %w\n%s", err, said)
	}
	for _, path := range paths {
		if info, err := os.Stat(strings.TrimSuffix(path, ".docx") + ".txt"); err == nil && info.Size() > 0 {
			opened++
		}
	}
	return opened, nil
}
