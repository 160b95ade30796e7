package clc_test

import (
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func exportsOfLibclc(t *testing.T, pointerBits int) map[string]bool {
	t.Helper()
	m, err := spirv.Parse(testenv.Read(t, testenv.Libclc(t, pointerBits)))
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]bool{}
	for in, err := range m.Insts() {
		if err != nil {
			t.Fatal(err)
		}
		if d := spirv.Decorate(in); in.Op() == spirv.OpDecorate && d.Decoration() == spirv.DecorationLinkageAttributes {
			if name, rest, _ := spirv.DecodeString(d.DecorationParams()); spirv.LinkageType(rest[0]) == spirv.LinkageTypeExport {
				exports[name] = true
			}
		}
	}
	return exports
}

func TestAgainstLibclc(t *testing.T) {
	for _, pointerBits := range []int{32, 64} {
		exports := exportsOfLibclc(t, pointerBits)
		for s := range clc.Overloads() {
			if !exports[s.Mangle()] || !clc.Exports(s) {
				t.Errorf("%d bits: %s is not exported", pointerBits, s)
			}
		}
		hooks := 0
		for symbol := range exports {
			if s, _ := clc.Demangle(symbol); strings.HasPrefix(symbol, "_Z") && s.Mangle() != symbol {
				t.Errorf("%s reads as %s, which mangles as %s", symbol, s, s.Mangle())
			}
			if _, ok := clc.Hook(symbol, &nir.Target{}); ok {
				hooks++
			}
		}
		if hooks != 4 {
			t.Errorf("%d bits: %d exports are hooks, want 4", pointerBits, hooks)
		}
	}
}

func TestWhatLibclcLacks(t *testing.T) {
	for _, symbol := range []string{"_Z3fmaddd", "_Z3sinDh", "_Z4fabsf", "_Z6lengthDv8_f", "_Z5frexpfPU3AS4i", "_Z3sinff", "_Z3sinv"} {
		if s, ok := clc.Demangle(symbol); !ok || clc.Exports(s) {
			t.Errorf("%s is listed as exported, or does not demangle", symbol)
		}
	}
}

func TestHooksFollowTheTarget(t *testing.T) {
	for symbol, without := range map[string]*nir.Target{
		"__clc_fp32_subnormals_supported": {FlushDenormals: true},
		"__clc_runtime_has_hw_fma32":      {NoFMA: true},
	} {
		has, _ := clc.Hook(symbol, &nir.Target{})
		if lacks, _ := clc.Hook(symbol, without); !has || lacks {
			t.Errorf("%s is %v with the feature and %v without", symbol, has, lacks)
		}
	}
}
