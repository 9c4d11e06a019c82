package bisect

import "testing"

func TestNameInSource(t *testing.T) {
	for reported, want := range map[string]string{
		"TestRounding/half_up":           "TestRounding",
		"tests::rounds":                  "rounds",
		"TestTax.test_rounds[7.5]":       "test_rounds",
		"basket > counts items":          "counts items",
		"basket › counts items":          "counts items",
		"basket › empty › counts nought": "counts nought",
		"":                               "",
	} {
		if got := nameInSource(reported); got != want {
			t.Errorf("%q is written as %q, want %q", reported, got, want)
		}
	}
}
