# shellcheck shell=bash
# How often triage names the commit that planted a bug. docs/internals/triage.md has the method.
#
# Making the cases runs real tests and takes about ten minutes, so they are kept beside the Go build cache.
cases=${GOCACHE%/*}/provenance-planted
share() { jq "100 * .$1.$2 / .$1.cases" tallies; }
baselines() {
	printf 'newest commit %.0f%%, last to touch the failing file %.0f%%' "$(share newest "$1")" "$(share failingFile "$1")"
}

ranking plant "$cases" "$ROOT"
ranking score "$cases" >tallies
count=$(jq .triage.cases tallies)
figure "triage, $count planted cases: top 1" "$(share triage top1)" % '>=' 80 "$(baselines top1)"
figure "triage, $count planted cases: top 3" "$(share triage top3)" % '>=' 95 "$(baselines top3)"
jq -r '"| triage, cases with strong evidence: top 1 | \(.strong.top1) of \(.strong.cases) | | | |"' tallies
