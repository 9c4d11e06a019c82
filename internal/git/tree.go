package git

import (
	"bytes"
	"encoding/hex"
	"fmt"
)

// TreeEntry is a name in a tree. Mode is octal, as in "100644".
type TreeEntry struct{ Mode, Name, ID string }

// Entries decodes a tree. go-git cannot, where ids are SHA-256.
func (o Object) Entries() ([]TreeEntry, error) {
	var entries []TreeEntry
	idSize := len(o.ID) / 2

	// An entry is "MODE NAME", a NUL and the id's bytes.
	for data := o.Data; len(data) > 0; {
		label, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, ok := bytes.Cut(label, []byte(" "))
		if !ok || len(rest) < idSize {
			return nil, fmt.Errorf("object %s is not a well-formed tree", o.ID)
		}

		id := hex.EncodeToString(rest[:idSize])
		entries = append(entries, TreeEntry{Mode: string(mode), Name: string(name), ID: id})
		data = rest[idSize:]
	}
	return entries, nil
}
