# shellcheck shell=bash
# How often triage names the commit that planted a bug. docs/triage.md has the method.
#
# Making the cases runs real tests and takes about half an hour, so they are kept beside the Go build
# cache. This scores the held-out third too: to tune, run "ranking" alone, without -held-out.
cache=${GOCACHE%/*}/provenance-ranking
share() { jq "100 * .$1.$2 / .$1.cases" "$3"; }
baselines() {
	printf 'newest commit %.0f%%, last to touch the failing file %.0f%%, largest commit %.0f%%' \
		"$(share newest "$1" "$2")" "$(share failingFile "$1" "$2")" "$(share largest "$1" "$2")"
}

ranking -cache "$cache" -project "$ROOT" >tuning
ranking -cache "$cache" -project "$ROOT" -held-out >held-out
for part in held-out tuning; do
	cases=$(jq .triage.cases $part)
	figure "triage, $cases $part cases: top 1" "$(share triage top1 $part)" % '>=' 80 "$(baselines top1 $part)"
	figure "triage, $cases $part cases: top 3" "$(share triage top3 $part)" % '>=' 95 "$(baselines top3 $part)"
	jq -r --arg part $part '"| triage, \($part) cases with strong evidence: top 1 | \(.strong.top1) of \(.strong.cases) | | | |",
		"| triage, \($part) cases from this project: top 1, top 3 | \(.own.top1) and \(.own.top3) of \(.own.cases) | | | |"' $part
done
