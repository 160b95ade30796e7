package nir_test

import (
	"io"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

func translate(tb testing.TB, data []byte) *nir.Shader {
	tb.Helper()
	m, err := vtn.Open(data, nir.Limits{})
	if err != nil {
		tb.Fatal(err)
	}
	s, err := m.Translate(tb.Context(), vtn.Options{Jobs: 1})
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func TestLibclcSurvivesBothForms(t *testing.T) {
	for _, bits := range []int{32, 64} {
		t.Run(strconv.Itoa(bits), func(t *testing.T) {
			roundTrip(t, translate(t, testenv.Read(t, testenv.Libclc(t, bits))))
		})
	}
}

func TestModulesSurviveBothForms(t *testing.T) {
	paths, err := filepath.Glob(testenv.Testdata(t, "*.spv"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no modules (%v)", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := translate(t, testenv.Read(t, path))
			roundTrip(t, s)
			if err := pass.Run(t.Context(), s, pass.Options{}, "vars-to-ssa", "structurize", "scalarize"); err != nil {
				t.Fatal(err)
			}
			roundTrip(t, s)
		})
	}
}

func TestRandomTreesSurviveBothForms(t *testing.T) {
	for seed := range uint64(50) {
		s := nirtest.RandomKernel(seed, nirtest.RandomOptions{})
		roundTrip(t, s)
		if err := pass.Run(t.Context(), s, pass.Options{}, "structurize"); err != nil {
			t.Fatal(err)
		}
		roundTrip(t, s)
	}
}

// BenchmarkForms compares the ways to come by libclc's IR, and to store it, on one core.
// Both readers validate what they read; translation does not.
func BenchmarkForms(b *testing.B) {
	module := testenv.Read(b, testenv.Libclc(b, 64))
	s := translate(b, module)
	data, text := marshal(b, s), []byte(s.String())
	errorOf := func(_ *nir.Shader, err error) error { return err }
	for _, bench := range []struct {
		name string
		size int
		run  func() error
	}{
		{"translate", len(module), func() error { translate(b, module); return nil }},
		{"load", len(data), func() error { return errorOf(nir.ParseBinary(data, nir.Limits{})) }},
		{"parse", len(text), func() error { return errorOf(nir.ParseText(text, nir.Limits{})) }},
		{"validate", len(data), s.Validate},
		{"store", len(data), func() error { marshal(b, s); return nil }},
		{"print", len(text), func() error { return s.WriteText(io.Discard) }},
	} {
		b.Run(bench.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := bench.run(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(bench.size), "file-bytes")
		})
	}
}
