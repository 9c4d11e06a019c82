package publish

import (
	"context"
	"fmt"
	"path/filepath"

	"filippo.io/age"

	"provenance/internal/base/files"
)

// Key is an age key that was made for the user.
type Key struct {
	Recipient string
	// File holds the secret half.
	File string
}

// NewKey makes a key outside the repository, for its owner only. Unless this clone has an identity, it reads with it.
func (s *Sharer) NewKey(ctx context.Context) (key Key, err error) {
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return Key{}, err
	}

	key.Recipient = identity.Recipient().String()
	if key.File, err = files.StatePath(filepath.Join("keys", key.Recipient[:16]+".txt")); err != nil {
		return Key{}, err
	}
	text := fmt.Appendf(nil, "# public key: %s\n%s\n", key.Recipient, identity)
	if err := files.Create(key.File, text, 0o600); err != nil || s.configured("identity") != "" {
		return key, err
	}
	return key, s.configure(ctx, "identity", key.File)
}
