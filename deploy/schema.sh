#!/bin/sh
# Makes Temporal's two databases, or brings their schemas up to date. The
# connection comes from the SQL_* variables. It is safe to run again.
set -eu
for part in temporal:temporal temporal_visibility:visibility; do
  export SQL_DATABASE="${part%:*}"
  temporal-sql-tool create-database
  temporal-sql-tool setup-schema --version 0.0
  temporal-sql-tool update-schema --schema-name "postgresql/v12/${part#*:}"
done
