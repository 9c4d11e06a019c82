package share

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

	"provenance/internal/hint"
)

func parseRecipients(keys []string) ([]age.Recipient, error) {
	var recipients []age.Recipient
	for i, key := range keys {
		parsed, err := age.ParseRecipients(strings.NewReader(strings.TrimSpace(key)))
		if err != nil {
			// The value is not shown, since it may be the secret half.
			return nil, hint.Wrap(fmt.Errorf("recipient %d is not an age public key", i+1), "give the line that starts with age1, which 'age-keygen -y FILE' prints")
		}
		recipients = append(recipients, parsed...)
	}
	return recipients, nil
}

// encrypt compresses first, since git cannot afterwards. With no recipients it returns text.
func encrypt(text []byte, recipients []age.Recipient) ([]byte, error) {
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

var errEncrypted = errors.New("its snapshot is encrypted")

const giveIdentity = "set PROVENANCE_IDENTITY to a recipient's age secret key, or to a file that holds it"

// loadIdentities takes keys, or the name of a file of keys. No error repeats the value.
func loadIdentities(value string) ([]age.Identity, error) {
	if value == "" {
		return nil, hint.Wrap(errEncrypted, giveIdentity)
	}
	if !strings.Contains(value, "AGE-SECRET-KEY-") {
		content, err := os.ReadFile(value)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, hint.Wrap(fmt.Errorf("%w, and PROVENANCE_IDENTITY is neither a secret key nor a readable file (%w)", errEncrypted, failure.Err), giveIdentity)
		}
		value = string(content)
	}
	var keys strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(value, "\uFEFF")) {
		keys.WriteString(strings.TrimSpace(line) + "\n")
	}
	identities, err := age.ParseIdentities(strings.NewReader(keys.String()))
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("%w, and PROVENANCE_IDENTITY holds no well-formed age secret key", errEncrypted), giveIdentity)
	}
	return identities, nil
}

// decrypt returns the text of a stored file, which may have at most limit bytes.
func decrypt(stored []byte, limit int, identities func() ([]age.Identity, error)) ([]byte, error) {
	text := stored
	if bytes.HasPrefix(stored, []byte("age-encryption.org/")) {
		keys, err := identities()
		if err != nil {
			return nil, err
		}
		content, err := age.Decrypt(bytes.NewReader(stored), keys...)
		if errors.As(err, new(*age.NoIdentityMatchError)) {
			return nil, hint.Wrap(fmt.Errorf("%w, and not for the key in PROVENANCE_IDENTITY", errEncrypted), giveIdentity)
		}
		if err == nil {
			content, err = gzip.NewReader(content)
		}
		if err == nil {
			text, err = io.ReadAll(io.LimitReader(content, int64(limit)+1))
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
