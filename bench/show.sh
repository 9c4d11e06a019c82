# shellcheck shell=bash
# What show costs apart from reading: start-up, the index and git. The demo's sessions are small.
provenance demo --dir "$WORK/demo" >/dev/null
export HOME=$WORK/demo
cd "$HOME/shop" || exit

baseline=$(minimum_ms --warmup 10 --runs 150 'git log -1')
ratio 'show of a stamped commit' "$(minimum_ms --warmup 10 --runs 150 'provenance show')" 'git log -1' "$baseline" 12
