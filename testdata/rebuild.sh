#!/usr/bin/env bash
# Rebuilds NAME.spv from each source given, or from all below this folder.
#
# A source's first line is a comment that names its producer and flags:
#
#   // build: clang-15 -O2 -cl-std=CL1.2    OpenCL C through llvm-spirv-15; -m32 for 32-bit pointers
#   // build: clang-22 -O2                  OpenCL C through LLVM's own back end; likewise
#   // build: glslang                       Vulkan GLSL
#   ; build: spirv-as --target-env spv1.4   SPIR-V assembly
#
# Debian 12 has them in clang-15, llvm-spirv-15, clang-22, glslang-tools and spirv-tools.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs in the source's folder, so that no other path gets into the module.
build() {
  local source=$1 out=${1%.*}.spv producer flags bits=64 suffix=64
  read -r _ _ producer flags <"$source"
  if [[ " $flags " == *" -m32 "* ]]; then
    flags=${flags/-m32/} bits=32 suffix=
  fi
  read -ra flags <<<"$flags"
  case $producer in
  clang-15)
    clang-15 -c -target "spir$suffix" -emit-llvm -Xclang -no-opaque-pointers -fdebug-compilation-dir=. \
      "${flags[@]}" "$source" -o "$scratch/module.bc"
    llvm-spirv-15 --spirv-ext=+all --preserve-ocl-kernel-arg-type-metadata-through-string "$scratch/module.bc" -o "$out"
    ;;
  clang-22) clang-22 -c "--target=spirv$bits" -fdebug-compilation-dir=. "${flags[@]}" "$source" -o "$out" ;;
  glslang) glslangValidator --quiet -V --target-env vulkan1.1 "${flags[@]}" "$source" -o "$out" ;;
  spirv-as) spirv-as "${flags[@]}" "$source" -o "$out" ;;
  *)
    echo "$source: the first line names no known producer; see $0" >&2
    return 1
    ;;
  esac
}

if [[ $# == 0 ]]; then
  while IFS= read -r source; do
    set -- "$@" "$source"
  done < <(find "$(dirname "$0")" -name '*.cl' -o -name '*.comp' -o -name '*.spvasm' | sort)
fi
for source; do
  (cd "$(dirname "$source")" && build "$(basename "$source")")
done
