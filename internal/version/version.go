// Package version says which build of Docket this is.
package version

import "runtime/debug"

// release is set by the linker; see the Makefile.
var release string

// String is the release, or else what the Go toolchain knows of the source.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
