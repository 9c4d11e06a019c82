package testenv

import (
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Main is [Isolate] for a whole package. Examples need it, since they have no testing.T.
func Main(m *testing.M) {
	scratch, err := os.MkdirTemp("", "provenance-test")
	if err != nil {
		log.Fatal(err)
	}

	variables, err := NewHome(filepath.Join(scratch, "home"))
	variables = append(variables, "PATH="+os.Getenv("PATH"), "TMPDIR="+scratch)
	os.Clearenv()
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		err = errors.Join(err, os.Setenv(name, value))
	}

	if err == nil {
		m.Run() // the test binary exits with its result
	}
	if err := errors.Join(err, os.RemoveAll(scratch)); err != nil {
		log.Fatal(err)
	}
}
