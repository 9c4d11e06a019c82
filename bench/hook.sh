# shellcheck shell=bash
# git commit with the hooks, against git commit with none. It measures the git on the PATH.
version=$(git version | cut -d ' ' -f 3)
for repo in plain stamped; do
	git init -q --template= "$repo"
	git -C "$repo" commit -q --allow-empty -m root
done
provenance -C stamped install >/dev/null

# A second user has run setup, so that a new repository needs nothing more.
mkdir other && cp "$HOME/.gitconfig" other
HOME=$WORK/other provenance setup --yes >/dev/null
HOME=$WORK/other git init -q later

# commit_ms REPO [VARIABLE=VALUE...] prints the time of a commit there.
commit_ms() (
	cd "$1" || exit
	[ $# -lt 2 ] || export "${@:2}"
	minimum_ms --warmup 10 --runs 150 "git commit -q --allow-empty -m 'Round tax per line'"
)

# measure LABEL LIMIT TRAILERS REPO [VARIABLE=VALUE...]
measure() {
	local baseline
	baseline=$(commit_ms plain)
	ratio "$1 (git $version)" "$(commit_ms "${@:4}")" 'no hooks' "$baseline" "$2"
	[ "$(git -C "$4" log -1 --format='%(trailers:valueonly)')" = "$3" ]
}

measure "a person's commit" 3 '' stamped
measure "a person's commit, in a clone made after setup" 3 '' later "HOME=$WORK/other"

for megabytes in 1 200; do
	read -r id _ < <(genstore -dir "$HOME/.omp/agent/sessions" -cwd "$PWD/stamped" -seed "$megabytes" -bytes "${megabytes}000000" -children 0)
	sync # or the commits would compete with the writing of that file
	session=OMP_SESSION_FILE=$(find "$HOME/.omp" -name "*_$id.jsonl")
	measure "an agent's commit, $megabytes MB transcript" 5 "$id" stamped "$session"
done
measure "an agent's commit, in a clone made after setup" 5 "$id" later "$session" "HOME=$WORK/other"

# This one also has to remove the note that the agent's commit has left.
commit="git commit -q --allow-empty -m 'Round tax per line'"
baseline=$(commit_ms plain)
after_agent=$(cd stamped && minimum_ms --warmup 10 --runs 150 --prepare "env '$session' $commit" "$commit")
ratio "a person's commit, right after an agent's (git $version)" "$after_agent" 'no hooks' "$baseline" 3
[ -z "$(git -C stamped log -1 --format='%(trailers:valueonly)')" ]
