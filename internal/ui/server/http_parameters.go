package server

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"provenance/sessionstore"
)

// parameters differs from URL.Query, which would drop a malformed filter and so widen the list.
func parameters(r *http.Request) (url.Values, error) {
	values, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, fmt.Errorf("%w query: %w", sessionstore.ErrInvalidQuery, err)
	}
	if strings.Contains(r.URL.RequestURI(), "%00") { // which no argument of git can hold
		return nil, fmt.Errorf("%w address: it has a NUL character", sessionstore.ErrInvalidQuery)
	}
	return values, nil
}

// number returns a parameter that must lie from least to most, or otherwise if it is not given.
func number(values url.Values, name string, otherwise, least, most int64) (int64, error) {
	if !values.Has(name) {
		return otherwise, nil
	}

	n, err := strconv.ParseInt(values.Get(name), 10, 64)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("%w %s %.80q: want a whole number from %d to %d",
			sessionstore.ErrInvalidQuery, name, values.Get(name), least, most)
	}
	return n, nil
}
