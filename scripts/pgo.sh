#!/usr/bin/env bash
# Rewrites cmd/spv2nir/default.pgo, the profile by which `go build` optimizes the command. Needs libclc.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

profile() { # NAME PACKAGE BENCHMARKS TIME
  GOGC=800 go test "$2" -run '^$' -bench "$3" -benchtime "$4" -cpu 1 -cpuprofile "$scratch/$1.prof" -o "$scratch/$1.test"
}
profile translate ./vtn 'TranslateLibclc/jobs=1' 8s
profile open ./vtn OpenLibclc 1s
profile compile . Compile 1s
profile structurize ./nir/pass StructurizeLibclc 30x
go tool pprof -proto "$scratch"/*.prof > cmd/spv2nir/default.pgo
