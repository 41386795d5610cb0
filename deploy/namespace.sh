#!/bin/sh
# Makes the namespace, and waits until it can be used. Docket adds its own search attributes.
set -eu
for _ in $(seq 60); do
  temporal workflow count --namespace default >/dev/null 2>&1 && exit 0
  temporal operator namespace create --namespace default --retention 168h || true
  sleep 2
done
echo "the namespace did not come up" >&2
exit 1
