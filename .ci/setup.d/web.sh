#!/bin/sh
# Chromium and the packages of package.json, for the browser tests, ESLint and tsc.
set -eu

if ! command -v chromium >/dev/null; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-liberation
fi
npm ci --no-audit --no-fund --ignore-scripts
