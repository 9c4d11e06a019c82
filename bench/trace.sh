# shellcheck shell=bash
# show, blame and stats by edits: 1,000 commits that a person made of sessions' work, with a warm index.
store=$HOME/.omp/agent/sessions
git init -q shop
cd shop || exit
genstore -dir "$store" -cwd "$PWD" -history 1000 | git fast-import --quiet
git reset -q --hard
file=shop/part39.go

# measure sets show, blame and stats. A quick answer that traced nothing would prove nothing.
measure() {
	provenance stats --json | jq -e '.commits == 1000 and .traced == .added' >/dev/null
	provenance show --json | jq -e '.commits[0].sessions | map(.link) == ["edits"]' >/dev/null
	provenance blame "$file" --json | jq -e 'all(.lines[]; .sessionID)' >/dev/null

	show=$(median_ms --warmup 3 --runs 30 'provenance show')
	blame=$(median_ms --warmup 1 --runs 9 "provenance blame $file")
	stats=$(median_ms --runs 5 'provenance stats')
}

measure
ratio 'show of an unstamped commit' "$show" 'git log -1' "$(median_ms --warmup 10 --runs 100 'git log -1')" 60
git_blame=$(median_ms --warmup 1 --runs 9 "git blame $file")
figure 'blame of a file from 50 commits' "$blame" ms '<=' "$(jq -n "3 * $git_blame + 200 | round")" \
	"$(printf '%.1f ms for git blame' "$git_blame")"
ratio 'stats of 1,000 commits' "$stats" 'git log -p' "$(median_ms --runs 5 'git log -p')" 5

# The worst kind of growth: the new sessions ran here, in the same hours, and wrote to the same files.
show_few=$show blame_few=$blame stats_few=$stats
for seed in $(seq 2 10); do
	genstore -dir "$store" -cwd "$PWD" -history 1000 -seed "$seed" >/dev/null
done
measure
ratio 'show, 10,000 sessions' "$show" 1,000 "$show_few" 10
ratio 'blame, 10,000 sessions' "$blame" 1,000 "$blame_few" 10
ratio 'stats, 10,000 sessions' "$stats" 1,000 "$stats_few" 10
