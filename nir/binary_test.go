package nir_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func TestBinaryByHand(t *testing.T) {
	data, err := parse(t, string(testenv.Read(t, "testdata/by-hand.nir"))).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	s, err := nir.ParseBinary(data, nir.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	testenv.Golden(t, "testdata/by-hand.golden.nir", s.String())
}
