#!/usr/bin/env bash
# Drives `exacta lsp` from a headless Neovim (0.11 or later), set up by the lines in the manual.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo build --quiet --bin exacta
PATH="$(realpath "${CARGO_TARGET_DIR:-target}")/debug:$PATH"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export XDG_STATE_HOME=$scratch

awk '/^```/ { inside = /lua$/; next } inside' docs/editors.md >"$scratch/init.lua"
for encoding in utf-8 utf-16; do
  folder="$scratch/énigmes $encoding"
  mkdir "$folder"
  nvim --headless --clean -n -u "$scratch/init.lua" -l tests/editor/neovim.lua "$folder" "$encoding"
done
