package dates

import (
	"errors"
	"testing"
	"time"

	"provenance/sessionstore"
)

func TestAPeriodHasBothOfItsEnds(t *testing.T) {
	local := func(month time.Month, day int) time.Time { return time.Date(2028, month, day, 0, 0, 0, 0, time.Local) }
	noon := time.Date(2028, 3, 1, 10, 0, 0, 0, time.UTC)

	for text, want := range map[string]Period{
		"2028-02":                   {local(2, 1), local(3, 1)},
		"2028-02-29":                {local(2, 29), local(3, 1)},
		"2028-03-01T12:00:00+02:00": {noon, noon.Add(time.Second)},
	} {
		period, err := Parse(text, text)
		first, end := want.Since.UnixMilli(), want.Until.UnixMilli()
		if err != nil || period.Has(first-1) || !period.Has(first) || !period.Has(end-1) || period.Has(end) {
			t.Errorf("%s: got %v, %v", text, period, err)
		}
	}
}

func TestAnAgeCountsBackFromNow(t *testing.T) {
	for text, age := range map[string]time.Duration{"36h": 36 * time.Hour, "2d": 48 * time.Hour, "1w": 168 * time.Hour} {
		before := time.Now().Truncate(time.Second)
		period, err := Parse(text, "")
		if now := period.Since.Add(age); err != nil || now.Before(before) || now.After(time.Now()) || !period.Until.IsZero() {
			t.Errorf("%s: got %v, %v", text, period, err)
		}
	}
}

func TestWhatIsNoPeriod(t *testing.T) {
	for _, c := range [][2]string{{"soon", ""}, {"", "d"}, {"-3d", ""}, {"2027-02-29", ""}, {"2028-03", "2028-01"}, {"1d", "2d"}} {
		if _, err := Parse(c[0], c[1]); !errors.Is(err, sessionstore.ErrInvalidQuery) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}
