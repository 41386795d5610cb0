#!/bin/sh
# Builds a release archive for each platform into dist/, with their checksums.
# Usage: scripts/dist.sh VERSION OS/ARCH...
set -eu
version=$1
shift
rm -rf dist
mkdir -p dist/completions
for shell in bash:docket.bash zsh:_docket fish:docket.fish powershell:docket.ps1; do
  go run ./internal/devcli completion "${shell%:*}" >"dist/completions/${shell#*:}"
done
for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/}
  name=docket_${version}_${os}_$arch
  mkdir "dist/$name"
  GOOS=$os GOARCH=$arch go build -ldflags "-s -w -X docket/internal/version.release=$version" -o "dist/$name/" ./cmd/docket
  cp -R LICENSE README.md docs dist/completions "dist/$name/"
  if [ "$os" = windows ]; then
    (cd dist && zip -qr "$name.zip" "$name")
  else
    tar -C dist -czf "dist/$name.tar.gz" "$name"
  fi
  rm -r "dist/$name"
  echo "built $name"
done
rm -r dist/completions
cd dist
if command -v sha256sum >/dev/null; then sha256sum docket_*; else shasum -a 256 docket_*; fi >SHA256SUMS
