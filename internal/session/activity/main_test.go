package activity_test

import (
	"testing"

	"provenance/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
