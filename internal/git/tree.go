package git

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"strings"
)

// Files returns the paths of a commit's files, from the top. It does not need their contents.
func (r Repo) Files(ctx context.Context, commit string) ([]string, error) {
	out, err := r.Output(ctx, "ls-tree", "-r", "-z", "--name-only", "--full-tree", commit)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 }), err
}

// ObjectsByPath returns the id of each of a commit's files. To ask for those is much quicker than for COMMIT:PATH.
func (r Repo) ObjectsByPath(ctx context.Context, commit string) (map[string]string, error) {
	out, err := r.Output(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)

	// An entry is "MODE TYPE ID", a tab and the path.
	ids := map[string]string{}
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if label, path, isEntry := strings.Cut(entry, "\t"); isEntry && strings.Contains(label, " blob ") {
			ids[path] = label[strings.LastIndexByte(label, ' ')+1:]
		}
	}
	return ids, err
}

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
