// Package web holds the pages that `docket serve` offers: the workspace and
// the Word add-in. They are plain ES modules, and need no build.
package web

import "embed"

// Files has the workspace's index.html, and a folder for each group of modules.
//
//go:embed index.html */*
var Files embed.FS
