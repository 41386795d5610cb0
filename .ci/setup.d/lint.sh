#!/bin/bash
# The Go linters, which stay out of the product's go.mod. A prebuilt golangci-lint saves minutes of compiling.
set -euo pipefail
if [ ! -x .tools/lint/bin/golangci-lint ]; then
  micromamba create -q -y -p "$PWD/.tools/lint" -c conda-forge golangci-lint=2.12.2
fi
export GOBIN=$PWD/.tools/bin CGO_ENABLED=0
mkdir -p "$GOBIN"
ln -sf ../lint/bin/golangci-lint "$GOBIN/"
[ -x "$GOBIN/workflowcheck" ] || go install go.temporal.io/sdk/contrib/tools/workflowcheck@v0.6.0
