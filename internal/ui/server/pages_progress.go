package server

import (
	"net/http"
	"sync"
	"time"

	"provenance/internal/ui/report"
)

// showProgress starts to send a browser the page if it takes long, with a notice of how far the service has got
// now and then. Nothing else may write to w until stop has returned whether the page has begun. Its status is then 200.
func (b Backend) showProgress(w http.ResponseWriter, r *http.Request, frame report.Frame) (stop func() (hasBegun bool)) {
	const interval = 600 * time.Millisecond

	if !isBrowser(r) || r.Method != http.MethodGet {
		return func() bool { return false }
	}

	stopped, hasBegun := make(chan struct{}), make(chan bool)
	go func() {
		for {
			select {
			case <-stopped:
				hasBegun <- frame.HasBegun
				return
			case <-time.After(interval):
			}

			// A client that has left can be told nothing.
			w.Header().Set("Content-Type", htmlType)
			_ = report.Progress(w, b.Work(), frame)
			_ = http.NewResponseController(w).Flush()
			frame.HasBegun = true
		}
	}()

	return sync.OnceValue(func() bool {
		close(stopped)
		return <-hasBegun
	})
}
