#!/usr/bin/env bash
# The processor time that a window of 10,000 balls takes, playing and paused. Needs Linux, X11 and xdotool.
set -euo pipefail
cd "$(dirname "$0")/../.."
cargo build --quiet
scratch=$(mktemp -d)
WANDERLAB_HOME=$scratch "${CARGO_TARGET_DIR:-target}/debug/wanderlab" tests/peers/scenes/gas-10k.toml &
program=$!
trap 'kill $program; wait; rm -r "$scratch"' EXIT

seconds=20
used() { awk '{ print $14 + $15 }' "/proc/$program/stat"; }
report() {
  sleep 5
  local before
  before=$(used)
  sleep $seconds
  echo "| $1 | $((100 * ($(used) - before) / $(getconf CLK_TCK) / seconds))% |"
}

echo "| 10,000 balls | of one core |"
echo "| --- | --- |"
report playing
xdotool search --name '^wanderlab - ' windowfocus --sync key p
report paused
