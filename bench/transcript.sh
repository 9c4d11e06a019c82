# shellcheck shell=bash
# show on large transcripts and wide trees.
git init -q shop
cd shop || exit

# tree TAG GENSTORE_OPTIONS... makes a session and tags its commit.
tree() {
	local id second subject
	read -r id second subject < <(genstore -dir "$HOME/.omp/agent/sessions" -cwd "$PWD" "${@:2}")
	commit_at "$second" "$subject" "$id"
	git tag "$1"
	provenance show "$1" --json | jq -e '.commits[0].sessions[0].madeBy' >/dev/null
}
tree large -seed 1 -bytes 20000000 -children 0
tree huge -seed 2 -bytes 200000000 -children 0
tree wide -seed 3 -children 100
tree widest -seed 4 -children 1000

large=$(median_ms --runs 9 'provenance show large')
huge=$(median_ms --runs 5 'provenance show huge')
figure 'show, 200 MB transcript: speed' "$(jq -n "200000 / $huge")" MB/s '>=' 200
figure 'show, 200 MB transcript: memory' "$(peak_mb provenance show huge)" MB '<=' 100
ratio 'show, 200 MB transcript' "$huge" '20 MB' "$large" 10
figure 'show, 1,000 children: memory' "$(peak_mb provenance show widest)" MB '<=' 100
ratio 'show, 1,000 children' "$(median_ms --runs 9 'provenance show widest')" '100 children' "$(median_ms --runs 9 'provenance show wide')" 10
