package vtn_test

import (
	"fmt"
	"testing"

	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func benchmarkModule(b *testing.B, data []byte, use func(*vtn.Module) error) {
	b.Helper()
	binary, err := spirv.Parse(data)
	if err != nil {
		b.Fatal(err)
	}
	count := 0
	for range binary.Insts() {
		count++
	}
	b.ReportAllocs()
	for b.Loop() {
		m, err := vtn.Open(data, nir.Limits{})
		if err == nil {
			err = use(m)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(count)*float64(b.N)/b.Elapsed().Seconds(), "insts/s")
}

func translateWith(b *testing.B, options vtn.Options) func(*vtn.Module) error {
	return func(m *vtn.Module) error {
		_, err := m.Translate(b.Context(), options)
		return err
	}
}

func BenchmarkOpenLibclc(b *testing.B) {
	benchmarkModule(b, testenv.Read(b, testenv.Libclc(b, 64)), func(*vtn.Module) error { return nil })
}

func BenchmarkTranslateLibclc(b *testing.B) {
	data := testenv.Read(b, testenv.Libclc(b, 64))
	for _, jobs := range []int{1, 2} {
		b.Run(fmt.Sprint("jobs=", jobs), func(b *testing.B) { benchmarkModule(b, data, translateWith(b, vtn.Options{Jobs: jobs})) })
	}
}

func BenchmarkTranslateSaxpy(b *testing.B) {
	benchmarkModule(b, testenv.Read(b, testenv.Testdata(b, "saxpy.spv")), translateWith(b, vtn.Options{}))
}
