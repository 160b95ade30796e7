package mathlib_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/mathlib"
	"github.com/spv2nir/spv2nir/vtn"
)

// Package conform judges the values of the math functions. What is tested here is the way to them.

func mustBuild(t *testing.T, library *mathlib.Library, symbol string) {
	t.Helper()
	f := library.Builtin(symbol, nir.BuiltinLibrary)
	if f == nil {
		t.Fatalf("there is no %s", clc.Readable(symbol))
	}
	if err := (&nir.Shader{PointerBits: library.PointerBits, Funcs: []*nir.Func{f}}).Validate(); err != nil {
		t.Fatalf("%s: %v", clc.Readable(symbol), err)
	}
}

func TestEveryOverloadAlsoForHalfAndGenericPointers(t *testing.T) {
	library := &mathlib.Library{PointerBits: 32}
	for s := range clc.Overloads() {
		if s.Params[0].Lanes > 3 {
			continue
		}
		mustBuild(t, library, s.Mangle())
		for i, p := range s.Params {
			if p.Base == clc.Float {
				s.Params[i].Base = clc.Half
			}
			if p.Pointer {
				s.Params[i].Space = clc.Generic
			}
		}
		mustBuild(t, library, s.Mangle())
	}
}

func TestEveryBuiltinOfLibclc(t *testing.T) {
	for _, pointerBits := range []int{32, 64} {
		m, err := vtn.Open(testenv.Read(t, testenv.Libclc(t, pointerBits)), nir.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		libclc, err := m.Translate(t.Context(), vtn.Options{})
		if err != nil {
			t.Fatal(err)
		}
		library, found := &mathlib.Library{PointerBits: pointerBits}, 0
		for _, want := range libclc.Funcs {
			if s, ok := clc.Demangle(want.Name); !ok || want.Linkage != nir.Export || strings.HasPrefix(s.Name, "__clc_") {
				continue
			}
			found++
			got := library.Builtin(want.Name, nir.BuiltinLibrary)
			if got == nil || signature(got) != signature(want) {
				t.Errorf("%s is not %s", clc.Readable(want.Name), signature(want))
			}
		}
		if found < 1500 {
			t.Errorf("libclc has only %d built-in functions", found)
		}
	}
}

func signature(f *nir.Func) string {
	var params []string
	for _, p := range f.Params {
		params = append(params, p.Type.String())
	}
	if f.Result == nil {
		return fmt.Sprint(params)
	}
	return fmt.Sprint(params, f.Result)
}

func TestNoSuchFunction(t *testing.T) {
	library := &mathlib.Library{PointerBits: 64}
	for _, symbol := range []string{
		"sin", "_Z3sinv", "_Z3sini", "_Z3sinff", "_Z3sinPf", "_Z3sinDv5_f", "_Z3sinDv1_f", "_Z3powfd", "_Z4pownff", "_Z3sin3box",
		"_Z5crossDv2_fS_", "_Z6lengthDv8_f", "_Z6sincosfPU3AS2f", "_Z6sincosDv2_fPf", "_Z6rotateff", "_Z6rotateDv99_iS_", "_Z3dotii",
		"_Z6vload5mPKf", "_Z5vloadmPKf", "_Z6vload4jPKf", "_Z6vload4mPKv", "_Z10vload_halfmPKf", "_Z7vstore2Dv2_fmPU3AS2f",
		"_Z11vstore2_rtzDv2_fmPf", "_Z29async_work_group_strided_copyi", "_Z17wait_group_eventsi",
	} {
		if library.Builtin(symbol, nir.BuiltinLibrary) != nil {
			t.Errorf("there is a %s", clc.Readable(symbol))
		}
	}
}

// Each body has the words 1 to 8 at %p, and runs as two work-items.
func TestFunctionsThatAreNoMath(t *testing.T) {
	tests := []struct {
		name, declarations, body string
		want                     []uint32
	}{{
		name: "vload3 and vstore2 step by their lanes",
		declarations: `decl_function _Z6vload3mPU3AS1Kj (long, ptr<global>) -> int3
			decl_function _Z7vstore2Dv2_jmPU3AS1j (int2, long, ptr<global>)`,
		body: `%v = call _Z6vload3mPU3AS1Kj (%one, %p)
			%ends = vec2 %v.x, %v.z
			call _Z7vstore2Dv2_jmPU3AS1j (%ends, %three, %p)`,
		want: []uint32{1, 2, 3, 4, 5, 6, 4, 6},
	}, {
		name:         "vstorea_half3_rtp steps by four and rounds up",
		declarations: `decl_function _Z17vstorea_half3_rtpDv3_fmPU3AS1Dh (float3, long, ptr<global>)`,
		body: `32x3 %v = load_const (1.0001, 2.0, -1.0001)
			call _Z17vstorea_half3_rtpDv3_fmPU3AS1Dh (%v, %one, %p)`,
		want: []uint32{1, 2, 0x4000_3c01, 0xbc00, 5, 6, 7, 8},
	}, {
		name: "mad_sat knows its sign",
		declarations: `decl_function _Z7mad_satiii (int, int, int) -> int
			decl_function _Z7mad_satjjj (int, int, int) -> int
			decl_function _Z6rotateii (int, int) -> int`,
		body: `32 %big = load_const (0x10004)
			%signed = call _Z7mad_satiii (%big, %big, %big)
			%unsigned = call _Z7mad_satjjj (%big, %big, %big)
			%rotated = call _Z6rotateii (%big, %big)
			%all = vec3 %signed, %unsigned, %rotated
			%out = deref_cast %p (global int3)
			store_deref %out, %all`,
		want: []uint32{0x7fffffff, 0xffffffff, 0x100040, 4, 5, 6, 7, 8},
	}, {
		name: "a copy has its stride on the global side",
		declarations: `decl_var shared int[3] tile
			decl_function _Z29async_work_group_strided_copyPU3AS3jPU3AS1Kjmm9ocl_event (ptr<shared>, ptr<global>, long, long, long) -> long
			decl_function _Z29async_work_group_strided_copyPU3AS1jPU3AS3Kjmm9ocl_event (ptr<global>, ptr<shared>, long, long, long) -> long
			decl_function _Z17wait_group_eventsiP9ocl_event (int, ptr<function_temp>)`,
		body: `%tile = deref_var tile
			32 %none = load_const (0)
			%in = call _Z29async_work_group_strided_copyPU3AS3jPU3AS1Kjmm9ocl_event (%tile, %p, %three, %three, %one)
			call _Z17wait_group_eventsiP9ocl_event (%none, %one)
			%out = call _Z29async_work_group_strided_copyPU3AS1jPU3AS3Kjmm9ocl_event (%p, %tile, %three, %one, %one)`,
		want: []uint32{1, 4, 7, 4, 5, 6, 7, 8},
	}}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			s := nirtest.Parse(t, `nir 2
				decl_var kernel_input ptr<global> words (offset=0)
				`+test.declarations+`
				entry k {
					arg words
				}
				impl k () {
					%words = deref_var words
					%p = load_deref %words
					64 %one = load_const (1)
					64 %three = load_const (3)
					`+test.body+`
					return
				}`)
			k, err := exec.Load(t.Context(), s, "k", exec.Options{Builtins: true})
			if err != nil {
				t.Fatal(err)
			}
			buffer, _ := binary.Append(nil, binary.LittleEndian, []uint32{1, 2, 3, 4, 5, 6, 7, 8})
			two := []uint64{2}
			if _, err := k.Run(t.Context(), exec.Launch{Global: two, Local: two, Args: []exec.Arg{exec.Buffer(buffer)}}); err != nil {
				t.Fatal(err)
			}
			got := make([]uint32, len(test.want))
			if err := binary.Read(bytes.NewReader(buffer), binary.LittleEndian, got); err != nil || !slices.Equal(got, test.want) {
				t.Errorf("got %#x, want %#x", got, test.want)
			}
		})
	}
}
