package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// programs is what a command sees of the host: programs, libraries and the
// configuration that they need. It leaves out /usr/src, /opt and the rest of /etc.
var programs = []string{
	"/bin", "/sbin", "/lib", "/lib32", "/lib64",
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/share",
	"/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/libreoffice", "/etc/mime.types",
	"/var/cache/fontconfig", "/var/lib/libreoffice",
}

// closedArgs are bubblewrap's arguments for a closed workspace.
func closedArgs(c Command) []string {
	args := []string{
		"--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--hostname", "matter",
		"--setenv", "PATH", "/usr/local/bin:/usr/bin:/bin",
	}
	for _, dir := range programs {
		if target, err := os.Readlink(dir); err == nil && filepath.Dir(dir) == "/" {
			args = append(args, "--symlink", target, dir)
		} else {
			args = append(args, "--ro-bind-try", dir, dir)
		}
	}
	for _, dir := range existing(c.Hidden) {
		if slices.ContainsFunc(programs, func(shown string) bool { return strings.HasPrefix(dir, shown+"/") }) {
			args = append(args, "--tmpfs", dir)
		}
	}
	return append(args,
		"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/home/agent",
		"--bind", c.Workspace, WorkspaceDir, "--ro-bind", c.Documents, DocumentsDir,
		"--bind", filepath.Join(c.Workspace, TempName), "/tmp",
		"--remount-ro", "/", "--chdir", WorkspaceDir, "--")
}

// existing returns those of dirs that exist, with their links followed.
func existing(dirs []string) []string {
	var found []string
	for _, dir := range dirs {
		if target, err := filepath.EvalSymlinks(dir); err == nil && filepath.IsAbs(target) {
			found = append(found, target)
		}
	}
	return found
}
