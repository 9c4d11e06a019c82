# shellcheck shell=bash
# How many runs bisect takes to find a planted bug's commit, beside git bisect. docs/internals/bisect.md has the method.
#
# The cases are those of ranking.sh. Their commits need not build, so a stand-in takes the place of the tests:
# it prints the case's log, and fails, on the guilty commit and after it, with or without a test that is carried back.
cases=${GOCACHE%/*}/provenance-planted
ranking plant "$cases" "$ROOT"

cat >stand-in <<'SCRIPT'
echo >>"$WORK/runs"
git merge-base --is-ancestor "$guilty" HEAD && git diff --quiet HEAD -- ':!*_test.go' ':!*testdata/*' || exit 0
cat "$log"
exit 1
SCRIPT

export guilty log
for description in "$cases"/*/*/case.json; do
	dir=${description%/*}
	log=$dir/ci.log
	guilty=$(jq -r .guilty "$description")
	range=$(jq -r .range "$description")
	git clone -q --shared "$dir/repository" clone

	provenance -C clone bisect "$range" --json -- sh "$WORK/stand-in" >report.json 2>progress.log

	: >runs
	git -C clone bisect start "${range#*..}" "${range%..*}" >/dev/null 2>&1
	git -C clone bisect run sh "$WORK/stand-in" >/dev/null 2>&1
	jq --argjson git "$(wc -l <runs)" '.runsTo + {$git, right: all(.failures[]; .sha == env.guilty)}' report.json >>counts
	rm -rf clone
done

mean() { jq -s "map($1) | add / length" counts; }
most() { jq -s "map($1) | max" counts; }
label="bisect, $(jq -s length counts) planted cases"
figure "$label: the right commit" "$(mean 'if .right then 100 else 0 end')" % '>=' 100
figure "$label: runs to find it" "$(mean .search)" runs '<=' 3.5 "$(printf 'git bisect %.2f' "$(mean .git)")"
figure "$label: most runs to find it" "$(most .search)" runs '<=' 9 "git bisect $(most .git)"
figure "$label: runs to reproduce and confirm" "$(mean '.reproduce + .confirm')" runs '<=' 7
