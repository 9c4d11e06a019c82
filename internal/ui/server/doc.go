// Package server answers over HTTP and MCP, with the same calls that the commands make. It only reads.
//
//   - http*.go is the JSON API, which openapi.go describes. Like --json it is for the owner, and is not redacted.
//   - pages*.go makes the views that package report renders for a browser. They are redacted.
//   - mcp*.go has the tools for an agent. Their answers are redacted, and cut into pages that an agent can take.
package server
