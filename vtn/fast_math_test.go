package vtn_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

const squareLibrary = `
	OpCapability Kernel
	OpCapability Addresses
	OpCapability Linkage
	OpMemoryModel Physical64 OpenCL
	OpDecorate %square LinkageAttributes "square" Export
	%f32 = OpTypeFloat 32
	%F = OpTypeFunction %f32 %f32
	%inner = OpFunction %f32 None %F
	%x = OpFunctionParameter %f32
	%l1 = OpLabel
	%product = OpFMul %f32 %x %x
	OpReturnValue %product
	OpFunctionEnd
	%square = OpFunction %f32 None %F
	%y = OpFunctionParameter %f32
	%l2 = OpLabel
	%result = OpFunctionCall %f32 %inner %y
	OpReturnValue %result
	OpFunctionEnd`

func TestContractionOffReachesALinkedModule(t *testing.T) {
	for mode, want := range map[string]bool{"": true, "OpExecutionMode %k ContractionOff": false} {
		kernel := spvtest.Kernel{
			Notes: mode + "\n" + `OpDecorate %square LinkageAttributes "square" Import`,
			Decls: "%F = OpTypeFunction %f32 %f32",
			Funcs: "%square = OpFunction %f32 None %F\n%x = OpFunctionParameter %f32\nOpFunctionEnd",
			Body:  "%r = OpFunctionCall %f32 %square f32:3",
		}
		linked, err := pass.Link(
			spvtest.Shader(t, spvtest.Assemble(t, squareLibrary), vtn.Options{}),
			spvtest.Shader(t, kernel.Assemble(t), vtn.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		var got []bool
		for _, f := range linked.Funcs {
			for v := range f.Values() {
				if v.Op() == nir.FMul {
					got = append(got, v.Flags().MayContract())
				}
			}
		}
		if len(got) != 1 || got[0] != want {
			t.Errorf("with %q, MayContract of the products is %v, want %t\n%s", mode, got, want, linked)
		}
	}
}

func TestModulesThatRoundDifferentlyAreNotLinked(t *testing.T) {
	kernel := spvtest.Kernel{Notes: "OpExecutionMode %k RoundingModeRTZ 32"}
	_, err := pass.Link(
		spvtest.Shader(t, kernel.Assemble(t), vtn.Options{}),
		spvtest.Shader(t, spvtest.Assemble(t, squareLibrary), vtn.Options{}))
	if !errors.Is(err, nir.ErrUnsupported) || !strings.Contains(err.Error(), "rtz32") {
		t.Errorf("got the error %v, want one that names the mode", err)
	}
}
