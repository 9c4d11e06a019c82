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
	return mainOf(link.Requests, most, func(r resolver.Request) resolver.Request { return r })
}

// mainOf keeps the requests that changed most.
func mainOf[T any](all []T, limit int, request func(T) resolver.Request) (main []T, others int) {
	worth := func(item T) int {
		if lines := request(item).Lines; lines > 0 {
			return lines
		}
		return math.MaxInt // it explains another
	}

	main = slices.Clone(all)
	slices.SortStableFunc(main, func(a, b T) int { return cmp.Compare(worth(b), worth(a)) })
	main = main[:min(len(main), limit)]

	slices.SortFunc(main, func(a, b T) int { return cmp.Compare(request(a).Seq, request(b).Seq) })
	return main, len(all) - len(main)
}
