package pass_test

import (
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

func translateLibclc(tb testing.TB) *nir.Shader {
	tb.Helper()
	m, err := vtn.Open(testenv.Read(tb, testenv.Libclc(tb, 64)), nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	s, err := m.Translate(tb.Context(), vtn.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func TestStructurizeLibclc(t *testing.T) {
	for _, f := range translateLibclc(t).Funcs {
		if locals := len(f.Locals()); f.HasBody() {
			structurizeWithin(t, f, 2)
			if len(f.Locals()) > locals {
				t.Errorf("%s has values that go through memory", f.Name)
			}
		}
	}
}

func BenchmarkStructurizeLibclc(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		s := translateLibclc(b)
		b.StartTimer()
		for _, f := range s.Funcs {
			pass.Structurize(f)
		}
	}
}
