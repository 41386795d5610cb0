#!/bin/bash
# The Go linters, which stay out of the product's go.mod.
set -euo pipefail
export GOBIN=$PWD/.tools/bin CGO_ENABLED=0
[ -x "$GOBIN/golangci-lint" ] || go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
[ -x "$GOBIN/workflowcheck" ] || go install go.temporal.io/sdk/contrib/tools/workflowcheck@v0.6.0
