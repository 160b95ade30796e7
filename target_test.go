package spv2nir_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/testenv"
	"github.com/spv2nir/spv2nir/nir"
)

func ExampleParseTarget() {
	target, err := spv2nir.ParseTarget([]byte(`{"lacks": ["fp64"], "lower_ops": ["udiv"], "registers": 64}`))
	fmt.Println(target.Lacks, target.Computes(nir.UDiv, 32, 32), target.Registers, err)

	_, err = spv2nir.ParseTarget([]byte(`{"lower_ops": ["iadd", "isub"]}`))
	fmt.Println(err)
	// Output:
	// fp64 false 64 <nil>
	// 1:2: the target lowers ops that need each other, so it must keep one: iadd.32 needs isub.32, which needs iadd.32
}

// A back end's test can go through the contract, and so find what it has yet to implement.
func ExampleProgram_Contract() {
	module, err := os.ReadFile("testdata/saxpy.spv")
	if err != nil {
		log.Fatal(err)
	}
	program, err := spv2nir.Open(module, nir.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	target := nir.Target{
		Lower:     nir.LowerInt64 | nir.LowerSmallBits,
		LowerOps:  nir.OpSet{}.With(nir.UDiv).With(nir.FDiv, 64),
		VectorOps: nir.VectorOps{}.With(2, nir.FAdd, 32),
	}
	contract, err := program.Contract(spv2nir.Options{Preset: "gpu", Target: target})
	if err != nil {
		log.Fatal(err)
	}
	for _, in := range contract.Instructions() {
		if slices.Contains([]nir.Op{nir.IAdd, nir.UDiv, nir.FAdd, nir.FDiv}, in.Op) {
			fmt.Printf("%v of %d bits, lanes: %d\n", in.Op, in.Bits, in.MaxLanes)
		}
	}
	// Output:
	// iadd of 32 bits, lanes: 1
	// fadd of 32 bits, lanes: 2
	// fadd of 64 bits, lanes: 1
	// fdiv of 32 bits, lanes: 1
}

func TestTargetFileAsPeopleSaveIt(t *testing.T) {
	limits := nir.AccessLimits{MaxBytes: 16, Align: 4, MinOffset: -4096, MaxOffset: 4095}
	want := nir.Target{
		Lacks:    nir.FeaturePipes | nir.FeatureDeviceEnqueue | nir.FeatureFunctionPointers,
		Lower:    nir.LowerInt64 | nir.LowerSmallBits | nir.LowerWideVectors,
		LowerOps: nir.OpSet{}.With(nir.FSqrt, 64).With(nir.FDiv, 64),
		Memory:   nir.MemoryLimits{Global: limits, Constant: limits, Shared: limits, Scratch: limits, Buffer: limits, Input: limits},
		Accuracy: nir.Accuracy{Exp2: 2, Log2: 2}, Registers: 64, UniformWorkgroups: true,
	}
	want.Memory.Shared.MinOffset = 0
	want.Memory.Shared.MaxOffset = 65535
	for _, op := range []nir.Op{nir.IDiv, nir.UDiv, nir.IRem, nir.IMod, nir.UMod, nir.FRem, nir.FMod, nir.FPow} {
		want.LowerOps = want.LowerOps.With(op)
	}
	for _, op := range []nir.Op{nir.FFma, nir.FMul, nir.FAdd} {
		want.VectorOps = want.VectorOps.With(2, op, 32)
	}

	plain := string(testenv.Read(t, "testdata/device.json"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{plain, wide, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), strings.ReplaceAll(plain, "_", "-")} {
		if got, err := spv2nir.ParseTarget([]byte(text)); err != nil || got != want {
			t.Errorf("%.20q gives %+v, %v", text, got, err)
		}
	}
}

func TestFaultyTargetFiles(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                        "1:1: the target file is empty",
		`["fp64"]`:                                 "1:1: a target is an object",
		`{"lacks": ["fp64"`:                        "1:18: the JSON is cut off",
		"{\n// none\n}":                            "2:1: this is not JSON",
		`{} {}`:                                    "1:4: this is not JSON: something follows",
		"{\x00}\x00":                               "UTF-16",
		`{"lack": []}`:                             `1:2: no field of a target is named "lack"; did you mean "lacks"?`,
		`{"no_fma": true, "no-fma": true}`:         `1:18: "no_fma" is stated twice`,
		`{"no_fma": true, "no_fma": true}`:         `1:18: "no_fma" is stated twice`,
		`{"no_fma": "yes"}`:                        "1:12: no_fma: expected true or false",
		`{"registers": -1}`:                        "1:15: registers: expected a positive number",
		`{"registers": 5000000000}`:                "registers: expected at most",
		`{"registers": [1]}`:                       "but found a list",
		`{"lacks": null}`:                          "but found null",
		`{"lacks": [[]]}`:                          "1:12: lacks: expected a name",
		`{"lower_ops": ["fdiv.8"]}`:                `fdiv has the bit sizes [16 32 64], and not "8"`,
		`{"vector_ops": {"fadd": 17}}`:             "1:25: vector_ops: expected 1 to 16 lanes",
		`{"memory": {"all": {"max": 12}}}`:         "1:28: memory: the widest access has 12 bytes",
		`{"memory": {"all": {"offset": [1]}}}`:     "a range of two numbers",
		`{"memory": {"all": {"max": {"of": 12}}}}`: "but found an object",
	} {
		_, err := spv2nir.ParseTarget([]byte(text))
		if _, hasPlace := errors.AsType[*nir.TextError](err); !hasPlace || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
