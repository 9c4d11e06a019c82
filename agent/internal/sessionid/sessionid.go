// Package sessionid gives well-formed ids to sessions whose agents name them in other ways.
package sessionid

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"provenance/trailer"
)

// OfRoot returns the id that a root has, or else one that is derived from it, with the original as its alias.
// scope tells roots apart that were given the same name.
func OfRoot(scope, own string) (id, alias string) {
	if id, ok := trailer.ParseID(own); ok {
		return id, ""
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(scope+"/"+own))), own
}

// OfSubagent returns the agent's own id for a subagent if that is well formed. Where it has a name in it,
// or too few digits to be unique, an id is derived from it and the root's.
func OfSubagent(rootID, agentID string) string {
	if id, ok := trailer.ParseID(agentID); ok {
		return id
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(rootID+"/"+strings.ToLower(agentID))))
}
