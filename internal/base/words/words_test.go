package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for name, want := range map[string]string{
		"parseHTTPDate":   "parse HTTP Date",
		"parse_http_date": "parse http date",
		"test:e2e-fast":   "test e2e fast",
		"__DB_PASSWORD":   "DB PASSWORD",
		"allIDsOfURLs":    "all IDs Of URLs",
		"isHTTPUser":      "is HTTP User",
		"sha256Sum":       "sha256 Sum",
		"größeÄndern":     "größe Ändern",
		"_":               "",
	} {
		if got := strings.Join(Split(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestHasFindsOnlyWholeWords(t *testing.T) {
	const list = "pytest\n\ttest lint"
	for word, want := range map[string]bool{"pytest": true, "test": true, "lint": true, "py": false, "int": false, "": false} {
		if Has(list, word) != want {
			t.Errorf("%q: want %v", word, want)
		}
	}
}
