package nir_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func parse(tb testing.TB, text string) *nir.Shader {
	tb.Helper()
	s, err := nir.ParseText([]byte(text), nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func TestParseByHand(t *testing.T) {
	printed := parse(t, string(testenv.Read(t, "testdata/by-hand.nir"))).String()
	testenv.Golden(t, "testdata/by-hand.golden.nir", printed)
	testenv.Golden(t, "testdata/by-hand.golden.nir", parse(t, printed).String())
}
