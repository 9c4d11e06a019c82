# shellcheck shell=bash
# git commit with the hooks, against git commit with none. It measures the git on the PATH.
version=$(git version | cut -d ' ' -f 3)
for repo in plain stamped; do
	git init -q --template= "$repo"
	git -C "$repo" commit -q --allow-empty -m root
done
provenance -C stamped install >/dev/null

# commit_ms REPO [VARIABLE=VALUE] prints the median time of a commit there.
commit_ms() (
	cd "$1" || exit
	[ $# -lt 2 ] || export "${2?}"
	median_ms --warmup 10 --runs 200 "git commit -q --allow-empty -m 'Round tax per line'"
)

# measure LABEL LIMIT TRAILERS [VARIABLE=VALUE]
measure() {
	local baseline
	baseline=$(commit_ms plain)
	ratio "$1 (git $version)" "$(commit_ms stamped "${@:4}")" 'no hooks' "$baseline" "$2"
	[ "$(git -C stamped log -1 --format='%(trailers:valueonly)')" = "$3" ]
}

measure "a person's commit" 6 ''
for megabytes in 1 200; do
	read -r id _ < <(genstore -dir "$HOME/.omp/agent/sessions" -cwd "$PWD/stamped" -seed "$megabytes" -bytes "${megabytes}000000" -children 0)
	measure "an agent's commit, $megabytes MB transcript" 8 "$id" "OMP_SESSION_FILE=$(find "$HOME/.omp" -name "*_$id.jsonl")"
done
