#!/bin/bash
# An external Temporal server, an S3 store and Compose, for the cluster's tests and benchmark.
set -euo pipefail
if [ ! -x .tools/cluster/bin/weed ]; then
  micromamba create -q -y -p "$PWD/.tools/cluster" -c conda-forge temporalio-cli=1.7.0 seaweedfs=4.18 docker-compose=5.5.1
fi
mkdir -p .tools/bin
for program in temporal weed docker-compose; do ln -sf "../cluster/bin/$program" .tools/bin/; done
