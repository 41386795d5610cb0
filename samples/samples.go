// Package samples holds the model-written samples that ship in the binary.
package samples

import "embed"

// Files has a folder for each kind of sample, such as contracts and playbooks.
//
//go:embed contracts lab playbooks pricing
var Files embed.FS
