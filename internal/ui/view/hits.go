package view

import "provenance/internal/session/search"

// HitGroup is the hits in one tree of sessions.
type HitGroup struct {
	RootID, Agent, Title string
	Hits                 []search.Hit
}

// GroupHits keeps the order of the hits within a tree, and orders the trees by their first.
func GroupHits(hits []search.Hit) []HitGroup {
	var groups []HitGroup
	places := map[string]int{}
	for _, hit := range hits {
		if _, isKnown := places[hit.RootID]; !isKnown {
			places[hit.RootID] = len(groups)
			groups = append(groups, HitGroup{RootID: hit.RootID, Agent: hit.Agent, Title: hit.Title})
		}

		group := &groups[places[hit.RootID]]
		group.Hits = append(group.Hits, hit)
	}
	return groups
}
