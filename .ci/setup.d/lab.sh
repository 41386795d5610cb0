#!/bin/sh
# Bubblewrap, for the tests of the benchmark agent's shell.
set -eu

if ! command -v bwrap >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends bubblewrap
fi
