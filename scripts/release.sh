#!/usr/bin/env bash
# Builds release archives of the command into dist/, with their checksums.
#
#   scripts/release.sh VERSION [OS/ARCH...]
#
# Without platforms it builds for Linux, macOS and Windows on amd64 and arm64.
# It needs Go, tar, and for Windows zip.
set -euo pipefail
if [[ ${1:-} != v[0-9]* ]]; then
  echo "usage: $0 VERSION [OS/ARCH...], with a version like v0.1.0" >&2
  exit 2
fi
version=$1
shift
[[ $# -gt 0 ]] || set -- {linux,darwin,windows}/{amd64,arm64}

cd "$(dirname "$0")/.."
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=spv2nir-$version-$os-$arch
  mkdir -p "$stage/$name/testdata"
  # Without cgo the program is linked statically, and starts sooner.
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
    go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/spv2nir
  shopt -s nullglob
  cp -R README* LICENSE* docs "$stage/$name"
  cp testdata/{tour,saxpy}.{cl,spv,json} "$stage/$name/testdata"
  if [[ $os == windows ]]; then
    (cd "$stage" && zip -qr "$name.zip" "$name")
  else
    tar -C "$stage" -czf "$stage/$name.tar.gz" "$name"
  fi
  rm -r "${stage:?}/$name"
done

sum=(sha256sum)
command -v sha256sum >/dev/null || sum=(shasum -a 256)
(cd "$stage" && "${sum[@]}" spv2nir-* >SHA256SUMS)
mkdir -p dist
mv "$stage"/* dist
ls dist/spv2nir-"$version"-*
