package attribution

import (
	"testing"
	"time"

	"provenance/internal/session/activity"
	"provenance/internal/trace/replay"
)

func TestHowManyLinesProveThatASessionWorkedOnAChange(t *testing.T) {
	committed := time.Unix(1798000000, 0)

	for _, c := range []struct {
		age                      time.Duration
		distinctive, plain, size int
		want                     bool
	}{
		{day, 3, 0, 1000, true},
		{day, 2, 0, 7, false},
		{day, 2, 0, 6, true},
		{day, 1, 1, 6, true},
		{day, 0, 6, 6, false},

		{day + time.Second, 3, 0, 1000, false},
		{6 * day, 20, 0, 1000, true},
		{6 * day, 19, 0, 96, false},
		{6 * day, 3, 1, 20, true},
		{6 * day, 2, 0, 2, false},
	} {
		edit := &activity.Edit{}
		edit.Time = committed.Add(-c.age).UnixMilli()

		var lines []replay.Line
		for i := range c.distinctive + c.plain {
			lines = append(lines, replay.Line{Edit: edit, Proves: i < c.distinctive})
		}
		if got := proves(lines, c.size, committed); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
