package server

import (
	"provenance/internal/service"
)

// Backend offers a service over HTTP and MCP. The service's Warn is also told of trouble that no client caused.
type Backend struct {
	*service.Service
	Version string
}

// release closes a request.
func (b Backend) release(r *service.Request) {
	if err := r.Close(); err != nil {
		b.Warn(err)
	}
}
