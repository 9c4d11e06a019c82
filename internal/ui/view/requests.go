package view

import (
	"cmp"
	"math"
	"slices"

	"provenance/resolver"
)

// MainRequests returns the few requests of a commit that a report quotes, oldest first, and counts the others.
func MainRequests(link resolver.Link) (requests []resolver.Request, others int) {
	const most = 3
	return mostChanging(link.Requests, most, func(r resolver.Request) resolver.Request { return r })
}

// mostChanging keeps the requests that changed the most lines, oldest first, and counts the others.
func mostChanging[T any](all []T, limit int, request func(T) resolver.Request) (kept []T, others int) {
	weight := func(item T) int {
		if lines := request(item).Lines; lines > 0 {
			return lines
		}
		// A request without lines is listed only because a later one makes no sense without it.
		return math.MaxInt
	}

	kept = slices.Clone(all)
	slices.SortStableFunc(kept, func(a, b T) int { return cmp.Compare(weight(b), weight(a)) })
	kept = kept[:min(len(kept), limit)]

	slices.SortFunc(kept, func(a, b T) int { return cmp.Compare(request(a).Seq, request(b).Seq) })
	return kept, len(all) - len(kept)
}
