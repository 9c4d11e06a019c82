package snapshot

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"filippo.io/age"
	"github.com/klauspost/compress/gzip"

	"provenance/internal/base/hint"
)

// ParseRecipients reads age public keys.
func ParseRecipients(keys []string) ([]age.Recipient, error) {
	var recipients []age.Recipient
	for i, key := range keys {
		parsed, err := age.ParseRecipients(strings.NewReader(strings.TrimSpace(key)))
		if err != nil {
			// The value is not shown, since it may be the secret half.
			err := fmt.Errorf("recipient %d is not an age public key", i+1)
			return nil, hint.Wrap(err, "give the line that starts with age1, which 'age-keygen -y FILE' prints")
		}
		recipients = append(recipients, parsed...)
	}
	return recipients, nil
}

// CheckRecipients tries the keys out, since not every kind can be used beside every other.
func CheckRecipients(keys []string) error {
	recipients, err := ParseRecipients(keys)
	if err != nil {
		return err
	}
	_, err = Encrypt(nil, recipients)
	return err
}

// Encrypt compresses first, since git cannot afterwards. With no recipients it returns text.
func Encrypt(text []byte, recipients []age.Recipient) ([]byte, error) {
	if len(recipients) == 0 {
		return text, nil
	}

	var stored bytes.Buffer
	encrypted, err := age.Encrypt(&stored, recipients...)
	if err != nil {
		return nil, fmt.Errorf("encrypt: %w", err)
	}

	compressed := gzip.NewWriter(encrypted)
	_, err = compressed.Write(text)
	err = errors.Join(err, compressed.Close(), encrypted.Close())
	return stored.Bytes(), err
}

// ErrEncrypted means that no identity opens a snapshot.
var ErrEncrypted = errors.New("its snapshot is encrypted")

const giveIdentity = "set PROVENANCE_IDENTITY to a recipient's age secret key, or to a file that holds it"

// LoadIdentities takes keys, or the name of a file of keys. No error repeats the value.
func LoadIdentities(value string) ([]age.Identity, error) {
	if value == "" {
		return nil, hint.Wrap(ErrEncrypted, giveIdentity)
	}

	if isFileName := !strings.Contains(value, "AGE-SECRET-KEY-"); isFileName {
		content, err := os.ReadFile(value)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, unusableIdentity(fmt.Errorf("is neither a secret key nor a readable file (%w)", failure.Err))
		}
		value = string(content)
	}

	// age takes no byte order mark and no indent, and a CI's form for secrets may add either.
	var keys strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(value, "\uFEFF")) {
		keys.WriteString(strings.TrimSpace(line) + "\n")
	}

	identities, err := age.ParseIdentities(strings.NewReader(keys.String()))
	if err != nil {
		return nil, unusableIdentity(errors.New("holds no well-formed age secret key"))
	}
	return identities, nil
}

func unusableIdentity(fault error) error {
	return hint.Wrap(fmt.Errorf("%w, and PROVENANCE_IDENTITY %w", ErrEncrypted, fault), giveIdentity)
}

// Decrypt returns the text of a stored file, which may have at most limit bytes.
// It asks for identities only if the file is encrypted.
func Decrypt(stored []byte, limit int, identities func() ([]age.Identity, error)) ([]byte, error) {
	text := stored
	if bytes.HasPrefix(stored, []byte("age-encryption.org/")) {
		keys, err := identities()
		if err != nil {
			return nil, err
		}

		text, err = decryptUpTo(stored, limit+1, keys)
		if errors.As(err, new(*age.NoIdentityMatchError)) {
			err := fmt.Errorf("%w, and not for the key in PROVENANCE_IDENTITY", ErrEncrypted)
			return nil, hint.Wrap(err, giveIdentity)
		}
		if err != nil {
			return nil, fmt.Errorf("decrypt: %w", err)
		}
	}

	if len(text) > limit {
		return nil, fmt.Errorf("it is larger than the %d bytes that it may have", limit)
	}
	return text, nil
}

// decryptUpTo undoes Encrypt. It stops after size bytes, since a small file may unpack to any length.
func decryptUpTo(stored []byte, size int, keys []age.Identity) ([]byte, error) {
	compressed, err := age.Decrypt(bytes.NewReader(stored), keys...)
	if err != nil {
		return nil, err
	}
	text, err := gzip.NewReader(compressed)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(text, int64(size)))
}
