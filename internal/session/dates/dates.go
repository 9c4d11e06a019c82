// Package dates reads the values of --since and --until.
package dates

import (
	"fmt"
	"strconv"
	"time"

	"provenance/sessionstore"
)

// Period starts at Since, and ends just before Until. A zero time leaves that end open.
type Period struct{ Since, Until time.Time }

// Has reports whether a time, in Unix milliseconds, lies in the period.
func (p Period) Has(milliseconds int64) bool {
	t := time.UnixMilli(milliseconds)
	return !t.Before(p.Since) && (p.Until.IsZero() || t.Before(p.Until))
}

// Parse returns the period from the start of one date to the end of another. Each is a day or a month in this
// machine's zone, a time in RFC 3339, an age such as 30d, or empty. An error wraps [sessionstore.ErrInvalidQuery].
func Parse(since, until string) (period Period, err error) {
	if period.Since, _, err = parse("since", since); err != nil {
		return Period{}, err
	}
	if _, period.Until, err = parse("until", until); err != nil {
		return Period{}, err
	}

	if !period.Until.IsZero() && period.Until.Before(period.Since) {
		return Period{}, fmt.Errorf("%w dates: until %q lies before since %q", sessionstore.ErrInvalidQuery, until, since)
	}
	return period, nil
}

func parse(name, text string) (start, end time.Time, err error) {
	if text == "" {
		return start, end, nil
	}

	if start, err := time.ParseInLocation("2006-01", text, time.Local); err == nil {
		return start, start.AddDate(0, 1, 0), nil
	}
	if start, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return start, start.AddDate(0, 0, 1), nil
	}
	if start, err := time.Parse(time.RFC3339, text); err == nil {
		return start, start.Add(time.Second), nil
	}

	hours := map[byte]int64{'h': 1, 'd': 24, 'w': 7 * 24}[text[len(text)-1]]
	if count, err := strconv.ParseUint(text[:len(text)-1], 10, 24); err == nil && hours > 0 {
		start = time.Unix(time.Now().Unix()-int64(count)*hours*3600, 0)
		return start, start, nil
	}

	const want = "want a date such as 2026-03-01, a month such as 2026-03, or an age such as 36h, 90d or 12w"
	return start, end, fmt.Errorf("%w %s %.80q: %s", sessionstore.ErrInvalidQuery, name, text, want)
}
