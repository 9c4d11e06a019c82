//go:build e2e

package e2e

import (
	"fmt"
	"os"
)

// serve starts the server, and returns its address. stop fails the test unless it ends cleanly.
func (s *sandbox) serve(password string) (host string, stop func()) {
	s.t.Helper()
	server := s.command("PROVENANCE_SERVER_PASSWORD="+password, "provenance", "serve", "--port", "0")
	output, err := server.StdoutPipe()
	if err != nil {
		s.t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		s.t.Fatal(err)
	}
	if _, err := fmt.Fscanf(output, "http://%s\n", &host); err != nil {
		s.t.Fatal(err)
	}
	return host, func() {
		if err := server.Process.Signal(os.Interrupt); err != nil {
			s.t.Fatal(err)
		}
		if err := server.Wait(); err != nil {
			s.t.Errorf("stop the server: %v", err)
		}
	}
}
