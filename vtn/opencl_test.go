package vtn_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

// Package conform judges every overload on thousands of inputs. These tests need no libclc, and
// pin the values that implementations are known to get wrong.

const importCL = "%cl = OpExtInstImport \"OpenCL.std\"\n"

// eachCLCase visits lines like "fmax f32:1 f32:2 => f32:2". A second result is what the
// instruction stores through "%p", and comes first in the output.
func eachCLCase(t *testing.T, lines string, check func(t *testing.T, k spvtest.Kernel, want string)) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		t.Run(strings.TrimSpace(line), func(t *testing.T) {
			inst, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
			typ, _, _ := strings.Cut(want, ":")
			k := spvtest.Kernel{Notes: importCL, Body: "%r = OpExtInst %" + typ + " %cl " + inst}
			if result, stored, ok := strings.Cut(want, " "); ok {
				k.Body = fmt.Sprintf("%%p = OpPtrCastToGeneric %%generic_u8 %%out\n%%v = OpExtInst %%%s %%cl %s\n"+
					"%%after = OpPtrAccessChain %%global_u8 %%out u32:%d\nOpStore %%after %%v Aligned 1", typ, inst, len(spvtest.Bytes(t, stored)))
				want = stored + " " + result
			}
			check(t, k, want)
		})
	}
}

func expectCL(t *testing.T, target nir.Target, lines string) {
	t.Helper()
	eachCLCase(t, lines, func(t *testing.T, k spvtest.Kernel, want string) {
		k.Expect(t, vtn.Options{Target: target}, exec.Launch{}, want)
	})
}

func TestOpenCLFloats(t *testing.T) {
	expectCL(t, nir.Target{}, `
		round v8f32:0x1.fffffep-2,2.5,-0.3,8388609,-2.5,inf,0.5,-0 => v8f32:0,3,-0,8388609,-3,inf,1,-0
		rint v2f64:2.5,-3.5 => v2f64:2,-4
		fmin v2f32:nan,3 f32:1 => v2f32:1,1
		fmax f16:1 f16:nan => f16:1
		fclamp v3f32:-5,1.5,5 f32:1 f32:2 => v3f32:1,1.5,2
		maxmag v4f32:nan,-3,-2,1 v4f32:2,2,2,-4 => v4f32:2,-3,2,-4
		minmag v4f32:nan,-3,-2,1 v4f32:2,2,2,-4 => v4f32:2,2,-2,1
		fdim v3f32:3,1,inf v3f32:1,3,inf => v3f32:2,0,0
		copysign v2f64:2,-0 v2f64:-0,1 => v2f64:-2,0
		sign v4f32:nan,-0,-7,0x1p-149 => v4f32:0,-0,-1,1
		step v3f32:nan,2,2 v3f32:1,1,2 => v3f32:1,0,1
		mix f32:1 f32:5 f32:0.25 => f32:2
		smoothstep f32:0 f32:4 v3f32:-1,2,9 => v3f32:0,0.5,1
		cross v4f32:1,2,3,9 v4f32:4,5,6,9 => v4f32:-3,6,-3,0
		fast_distance v2f32:4,6 v2f32:1,2 => f32:5
		fast_normalize v2f32:0,-0 => v2f32:0,-0
		fma f32:0x1.000002p0 f32:0x1.000002p0 f32:-0x1.000004p0 => f32:0x1p-46
		fma f16:3 f16:683 f16:0x1p-14 => f16:2050
		nextafter v4f32:0,-0x1p-149,inf,1 v4f32:1,1,0,1 => v4f32:0x1p-149,-0,0x1.fffffep127,1
		nextafter v2f16:-0,65504 v2f16:-1,inf => v2f16:-0x1p-24,inf
		ldexp v4f16:1,0x1p-24,3,1 v4u32:0x7fffffff,39,-25,-0x80000000 => v4f16:inf,32768,0x1p-23,0
		fract v4f32:-0x1p-63,-0,-inf,2.25 %p => v4f32:0x1.fffffep-1,-0,-0,0.25 v4f32:-1,-0,-inf,2
		modf v2f64:-inf,-2.5 %p => v2f64:-0,-0.5 v2f64:-inf,-2
		frexp v4f32:inf,0x1p-149,-0,-12 %p => v4f32:inf,0.5,-0,-0.75 v4u32:0,-148,0,4
		frexp f16:0x1p-24 %p => f16:0.5 u32:-23`)
}

func TestOpenCLTargets(t *testing.T) {
	expectCL(t, nir.Target{NoFMA: true}, `
		mad f32:0x1.000002p0 f32:0x1.000002p0 f32:-0x1.000004p0 => f32:0
		fma v4f16:3,3,inf,-0 v4f16:683,-683,1,1 v4f16:0x1p-14,0x1p-14,1,-0 => v4f16:2050,-2048,inf,-0`)
	expectCL(t, nir.Target{FlushDenormals: true}, `
		nextafter v2f32:0,-0x1p-126 v2f32:1,0 => v2f32:0x1p-126,-0
		nextafter f64:0 f64:1 => f64:0x1p-1074`)
	expectCL(t, nir.Target{Math: nir.NativeFmod | nir.NativeLdexp | nir.NativeHalfMath}, `
		fmod v2f32:-1,1e10 f32:3 => v2f32:-1,1
		ldexp v2f32:0x1p-126,1 u32:253 => v2f32:0x1p127,inf
		half_exp2 f32:3 => f32:8`)
}

func TestOpenCLIntegers(t *testing.T) {
	expectCL(t, nir.Target{}, `
		clz v2u8:1,-1 => v2u8:7,0
		ctz u64:0 => u64:64
		s_abs_diff u8:-128 u8:127 => u8:255
		s_hadd u32:-1 u32:0 => u32:-1
		s_upsample u8:-1 u8:0x80 => u16:0xff80
		u_upsample v2u32:1,2 v2u32:-1,0 => v2u64:0x1ffffffff,0x200000000
		rotate v2u8:0x81,1 v2u8:9,-1 => v2u8:3,0x80
		s_mad_sat v4u32:0x40000000,0x40000000,-0x40000000,-3 v4u32:2,2,4,5 v4u32:-5,0,5,1 => v4u32:0x7ffffffb,0x7fffffff,-0x80000000,-14
		u_mad_sat v3u8:16,15,3 v3u8:16,17,4 v3u8:0,1,5 => v3u8:255,255,17
		s_mad_hi u64:-1 u64:1 u64:3 => u64:2
		s_clamp v3u16:-9,0,9 u16:-1 u16:1 => v3u16:-1,0,1
		select u32:1 u32:2 u32:1 => u32:2
		select v2u32:1,1 v2u32:2,2 v2u32:1,-1 => v2u32:1,2
		bitselect u8:0x0f u8:0xa0 u8:0xc3 => u8:0x8c
		shuffle v2u32:10,20 v4u32:0,1,2,7 => v4u32:10,20,10,20
		shuffle2 v2f32:1,2 v2f32:3,4 v4u32:3,6,-3,0 => v4f32:4,3,2,1`)
}

func TestOpenCLOddWidths(t *testing.T) {
	expectCL(t, nir.Target{}, `
		s_min u24:-1 u24:1 => u24:-1
		u_min u24:-1 u24:1 => u24:1
		s_abs u24:-5 => u24:5
		clz u24:1 => u24:23
		ctz u24:0 => u24:24
		u_add_sat u24:-2 u24:5 => u24:-1`)
}

// The executor stands in for libclc here: what is tested is the way to it and back.
func TestOpenCLThroughFloat(t *testing.T) {
	eachCLCase(t, `
		pown v2f16:2,-3 v2u32:-2,3 => v2f16:0.25,-27
		rootn f16:-8 u32:3 => f16:-2
		ilogb f16:0x1p-24 => u32:-24
		remquo f16:7 f16:2 %p => f16:-1 u32:4
		sincos v2f16:0,-0 %p => v2f16:0,-0 v2f16:1,1
		lgamma_r f64:1 %p => f64:0 u32:1
		length v2f16:30000,40000 => f16:49984
		ldexp v2f32:1,3 u32:2 => v2f32:4,12`,
		func(t *testing.T, k spvtest.Kernel, want string) {
			expectRun(t, spvtest.Shader(t, k.Assemble(t), vtn.Options{}), exec.Options{Builtins: true}, want)
		})
}

func expectRun(t *testing.T, shader *nir.Shader, options exec.Options, want string) {
	t.Helper()
	kernel, err := spvtest.Load(t, shader, options)
	if err != nil {
		t.Fatal(err)
	}
	expected := spvtest.Bytes(t, want)
	out := make([]byte, len(expected))
	if _, err := kernel.Run(t.Context(), exec.Launch{Args: []exec.Arg{exec.Buffer(out)}}); err != nil || !bytes.Equal(out, expected) {
		t.Errorf("got % x (%v), want % x", out, err, expected)
	}
}

func openLibclc(t *testing.T, pointerBits int, target nir.Target) *vtn.Library {
	t.Helper()
	m, err := vtn.Open(testenv.Read(t, testenv.Libclc(t, pointerBits)), nir.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	library, err := m.Library(vtn.Options{Target: target, Exact: true})
	if err != nil {
		t.Fatal(err)
	}
	return library
}

func TestSoftwareFMAHasNoCycle(t *testing.T) {
	target := nir.Target{NoFMA: true}
	options := pass.Options{Target: target, Library: openLibclc(t, 64, target)}
	eachCLCase(t, "fma f32:0x1.000002p0 f32:0x1.000002p0 f32:-0x1.000004p0 => f32:0x1p-46", func(t *testing.T, k spvtest.Kernel, want string) {
		shader := spvtest.Shader(t, k.Assemble(t), vtn.Options{Target: target})
		if err := pass.Run(t.Context(), shader, options, "link"); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(shader.String(), "ffma") {
			t.Error("the shader has an ffma")
		}
		expectRun(t, shader, exec.Options{}, want)
	})
}

// clSignatures has the result and operands of each instruction whose types are not all the same.
// X is the overload's type and S its scalar; I has as many ints, U as many integers of X's size,
// D as many of twice that; P is a pointer, O an offset and N the number of lanes.
var clSignatures = map[string]string{
	"ldexp pown rootn": "X X I", "ilogb": "I X", "nan": "X U", "remquo": "X X X P", "fract modf frexp sincos lgamma_r": "X X P",
	"length fast_length": "S X", "distance fast_distance": "S X X", "s_upsample u_upsample": "D X X",
	"select shuffle2": "X X X U", "shuffle": "X X U", "prefetch": "%void P O",
	"vloadn vload_halfn vloada_halfn": "X O P N", "vload_half": "X O P",
	"vstoren vstore_half vstore_halfn vstorea_halfn": "%void X O P", "vstore_half_r vstore_halfn_r vstorea_halfn_r": "%void X O P RTZ",
}

func clSignature(e grammar.Entry) []string {
	for names, signature := range clSignatures {
		if slices.Contains(strings.Fields(names), e.Name) {
			return strings.Fields(signature)
		}
	}
	return slices.Repeat([]string{"X"}, 1+len(e.Operands))
}

func clOverloadExists(name string, kind byte, bits, lanes int) bool {
	isOneOf := func(names string) bool { return slices.Contains(strings.Fields(names), name) }
	integer := name[1] == '_' || isOneOf("clz ctz popcount rotate")
	switch {
	case name == "printf", kind == 'f' && bits == 8, strings.HasSuffix(name, "upsample") && bits == 64:
		return false
	case isOneOf("shuffle shuffle2"):
		return lanes != 1 && lanes != 3
	case isOneOf("select bitselect prefetch vloadn vstoren"):
		return true
	case name == "cross":
		return kind == 'f' && (lanes == 3 || lanes == 4)
	case isOneOf("length distance normalize fast_length fast_distance fast_normalize"):
		return kind == 'f' && lanes <= 4
	}
	return integer == (kind == 'u')
}

// everyOverload returns a module with each instruction but printf, at every type and width.
func everyOverload(t *testing.T, pointerBits int) []byte {
	t.Helper()
	var body strings.Builder
	declared := map[string]bool{}
	for _, scalar := range []string{"u8", "u16", "u32", "u64", "f16", "f32", "f64"} {
		for _, lanes := range []int{1, 2, 3, 4, 8, 16} {
			bits := 8 * len(spvtest.Bytes(t, scalar+":0"))
			vector := func(scalar string) string { return fmt.Sprint("v", lanes, scalar) }
			if lanes == 1 {
				vector = func(scalar string) string { return scalar }
			}
			types := map[string]string{
				"X": vector(scalar), "S": scalar, "I": vector("u32"), "U": vector(fmt.Sprint("u", bits)),
				"D": vector(fmt.Sprint("u", min(2*bits, 64))), "O": "u32", "P": "generic_u8",
			}
			for _, letter := range []string{"X", "S", "I", "U", "D", "O", "P"} {
				if typ := types[letter]; !declared[typ] {
					declared[typ] = true
					fmt.Fprintf(&body, "%%x_%s = OpUndef %%%[1]s\n", typ)
				}
			}
			for _, e := range grammar.CL {
				if clOverloadExists(e.Name, scalar[0], bits, lanes) {
					body.WriteString(clInstruction(e, types, lanes, body.Len()))
				}
			}
		}
	}
	return spvtest.Kernel{Notes: importCL, Body: body.String(), PointerBits: pointerBits}.Assemble(t)
}

func clInstruction(e grammar.Entry, types map[string]string, lanes, id int) string {
	words := clSignature(e)
	for i, word := range words {
		switch typ, ok := types[word]; {
		case word == "N":
			words[i] = fmt.Sprint(lanes)
		case ok && i == 0:
			words[i] = "%" + typ
		case ok:
			words[i] = "%x_" + typ
		}
	}
	return fmt.Sprintf("%%%d = OpExtInst %s %%cl %s %s\n", id, words[0], e.Name, strings.Join(words[1:], " "))
}

// importsOfEveryOverload returns the declarations of all that any target can call.
func importsOfEveryOverload(t *testing.T, pointerBits int) []*nir.Func {
	t.Helper()
	shader := spvtest.Shader(t, everyOverload(t, pointerBits), vtn.Options{Target: nir.Target{NoFMA: true}})
	imports := slices.DeleteFunc(shader.Funcs, (*nir.Func).HasBody)
	if len(imports) < 500 {
		t.Fatalf("only %d functions are imported", len(imports))
	}
	return imports
}

func TestEveryOverloadTranslates(t *testing.T) {
	for _, f := range importsOfEveryOverload(t, 32) {
		if signature, _ := clc.Demangle(f.Name); !clc.Exports(signature) {
			t.Errorf("package clc does not list %s", f.Name)
		}
	}
}

func TestLibclcExportsEveryCall(t *testing.T) {
	for _, pointerBits := range []int{32, 64} {
		library := openLibclc(t, pointerBits, nir.Target{})
		for _, want := range importsOfEveryOverload(t, pointerBits) {
			got, err := library.Func(t.Context(), want.Name)
			if err != nil || got == nil {
				t.Fatalf("%d bits: libclc does not export %s (%v)", pointerBits, want.Name, err)
			}
			if got.Result != want.Result || !slices.EqualFunc(got.Params, want.Params, func(a, b nir.Param) bool { return a.Type == b.Type }) {
				t.Errorf("%s: libclc's is %v %v, but it is called as %v %v", want.Name, got.Result, got.Params, want.Result, want.Params)
			}
		}
	}
}
