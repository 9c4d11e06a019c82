package server

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	json "github.com/go-json-experiment/json/v1"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// LineTransport carries one MCP message to a line. The library's own transport ends the session
// at the first bad line, so this one answers such a line itself and passes on the rest.
func LineTransport(in io.Reader, out io.Writer) mcp.Transport {
	answers := &sharedWriter{out: out}
	valid, feed := io.Pipe()
	go func() { feed.CloseWithError(passValidLines(in, feed, answers)) }()

	return &mcp.IOTransport{Reader: valid, Writer: answers, MaxLineLength: -1}
}

func passValidLines(in io.Reader, valid, answers io.Writer) error {
	lines := bufio.NewReaderSize(in, mcp.DefaultMaxLineLength)
	for {
		line, readErr := lines.ReadSlice('\n')
		tooLong := errors.Is(readErr, bufio.ErrBufferFull)
		for errors.Is(readErr, bufio.ErrBufferFull) {
			_, readErr = lines.ReadSlice('\n')
		}

		var err error
		if tooLong {
			err = refuseLine(answers, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is over the limit of %d MiB", mcp.DefaultMaxLineLength>>20))
		} else {
			err = passLine(bytes.TrimSpace(line), valid, answers)
		}
		if err != nil {
			return err
		}
		if readErr != nil {
			return readErr
		}
	}
}

func passLine(line []byte, valid, answers io.Writer) error {
	if len(line) == 0 {
		return nil
	}
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return refuseLine(answers, jsonrpc.CodeParseError, "the line is not JSON: "+err.Error())
	}
	if _, err := jsonrpc.DecodeMessage(line); err != nil {
		return refuseLine(answers, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC message: "+err.Error())
	}

	_, err := fmt.Fprintf(valid, "%s\n", line)
	return err
}

// refuseLine answers with a null id, as JSON-RPC asks where the request's own cannot be told.
func refuseLine(answers io.Writer, code int64, cause string) error {
	return json.NewEncoder(answers).Encode(map[string]any{
		"jsonrpc": "2.0", "id": nil, "error": jsonrpc.Error{Code: code, Message: cause},
	})
}

// sharedWriter keeps a refusal from landing inside one of the server's answers.
type sharedWriter struct {
	lock sync.Mutex
	out  io.Writer
}

func (w *sharedWriter) Write(message []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.out.Write(message)
}

func (*sharedWriter) Close() error { return nil }
