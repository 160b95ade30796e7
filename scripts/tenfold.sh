#!/usr/bin/env bash
# Writes a module with ten copies of each function and kernel of another, to measure how compiling scales.
# Usage: scripts/tenfold.sh IN.spv OUT.spv. Needs spirv-tools.
set -euo pipefail
text=$(mktemp)
trap 'rm -f "$text"' EXIT
spirv-dis --raw-id --no-header --no-indent "$1" -o "$text"

# The first reading finds the ids that functions with a body define. The second repeats what is about them.
awk '
  function renamed(line, k,    n, words, i, out) {
    if (k == 0) return line
    n = split(line, words, " ")
    for (i = 1; i <= n; i++) {
      if (words[i] in own) words[i] = words[i] "_" k
      else if (words[i] ~ /^".*"$/ && line ~ /^OpEntryPoint|LinkageAttributes/) sub(/"$/, "_" k "\"", words[i])
      out = out words[i] " "
    }
    return out
  }
  NR == FNR {
    if ($3 == "OpFunction") count = 0
    if ($2 == "=") head[count++] = $1
    if ($3 == "OpLabel") defining = 1
    if ($1 == "OpFunctionEnd") { for (i = 0; defining && i < count; i++) own[head[i]]; defining = 0 }
    next
  }
  $3 == "OpFunction" && $1 in own { inside = 1; count = 0 }
  inside {
    body[count++] = $0
    if ($1 == "OpFunctionEnd") { for (k = 0; k < 10; k++) for (i = 0; i < count; i++) print renamed(body[i], k); inside = 0 }
    next
  }
  $1 == "OpEntryPoint" || $2 in own { for (k = 0; k < 10; k++) print renamed($0, k); next }
  { print }
' "$text" "$text" | spirv-as --target-env spv1.4 -o "$2" -
