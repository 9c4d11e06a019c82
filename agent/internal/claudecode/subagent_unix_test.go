//go:build unix

package claudecode

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestMetadataThatIsAPipeIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "agent-a1.meta.json"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := readSubagent(filepath.Join(dir, "agent-a1.jsonl")); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("got %v", err)
	}
}
