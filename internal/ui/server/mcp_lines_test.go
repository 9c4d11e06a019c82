package server

import (
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestABadLineIsAnsweredAndTheServerGoesOn(t *testing.T) {
	for name, c := range map[string]struct {
		line, cause string
		code        int64
	}{
		"cut short":    {`{"jsonrpc": "2.0", "id`, "not JSON", jsonrpc.CodeParseError},
		"two messages": {`{} {}`, "not JSON", jsonrpc.CodeParseError},
		"no version":   {`{"id": 7, "method": "ping"}`, "not one JSON-RPC message", jsonrpc.CodeInvalidRequest},
		"a batch":      {`[]`, "not one JSON-RPC message", jsonrpc.CodeInvalidRequest},
		"too long":     {`"` + strings.Repeat("x", mcp.DefaultMaxLineLength) + `"`, "over the limit", jsonrpc.CodeInvalidRequest},
	} {
		t.Run(name, func(t *testing.T) {
			requests, typed := io.Pipe()
			printed, answers := io.Pipe()
			session, err := mcp.NewServer(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), LineTransport(requests, answers), nil)
			if err != nil {
				t.Fatal(err)
			}
			go func() {
				_, _ = io.WriteString(typed, c.line+"\n\n"+`{"jsonrpc": "2.0", "id": 1, "method": "ping"} `+"\r\n")
			}()

			var refusal, pong struct {
				ID    any
				Error *jsonrpc.Error
			}
			decoder := json.NewDecoder(printed)
			if err := decoder.Decode(&refusal); err != nil || refusal.ID != nil || refusal.Error == nil ||
				refusal.Error.Code != c.code || !strings.Contains(refusal.Error.Message, c.cause) {
				t.Fatalf("the refusal is %+v (%v), want the code %d and %q", refusal, err, c.code, c.cause)
			}
			if err := decoder.Decode(&pong); err != nil || pong.ID != 1.0 || pong.Error != nil {
				t.Fatalf("the next request got %+v (%v)", pong, err)
			}

			_ = typed.Close()
			if err := session.Wait(); err != nil {
				t.Errorf("the end of the input gave %v", err)
			}
		})
	}
}
