package exec_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// The kernels for opaque objects and for groups are written in SPIR-V, whose specification says what they do.

// withParams returns the module of k with more parameters, each given by the name of its type:
// for "Pipe" there is %pipe. %i is the local index.
func withParams(tb testing.TB, k spvtest.Kernel, types ...string) []byte {
	tb.Helper()
	k.Notes += "\nOpDecorate %index BuiltIn LocalInvocationIndex"
	k.Decls += "\n%In = OpTypePointer Input %u32\n%index = OpVariable %In Input"
	k.Body = "%i = OpLoad %u32 %index\n" + k.Body
	signature, params := "%kernel = OpTypeFunction %void %global_u8", ""
	typed := signature
	for _, name := range types {
		typed += " %" + name
		params += fmt.Sprintf("%%%s = OpFunctionParameter %%%s\n", strings.ToLower(name), name)
	}
	return spvtest.Assemble(tb, strings.NewReplacer(signature, typed, "%entry = ", params+"%entry = ").Replace(k.Text(tb)))
}

// produces checks that a module fills its first argument with the literals in want, at each stage.
// Each run has the launch that next returns.
func produces(tb testing.TB, module []byte, want string, next func() exec.Launch) {
	tb.Helper()
	expected := spvtest.Bytes(tb, want)
	spvtest.Stages(tb, module, vtn.Options{}, func(stage string, shader *nir.Shader) {
		tb.Helper()
		out := make(exec.Buffer, len(expected))
		l := next()
		l.Args = append([]exec.Arg{out}, l.Args...)
		spvtest.Run(tb, shader, l)
		if !bytes.Equal(out, expected) {
			tb.Errorf("%s: got % x\nwant % x (%s)", stage, []byte(out), expected, want)
		}
	})
}

func always(l exec.Launch) func() exec.Launch { return func() exec.Launch { return l } }

// errorOf runs one work-item of a module, with some memory as its first argument.
func errorOf(tb testing.TB, module []byte, args ...exec.Arg) error {
	tb.Helper()
	k, err := exec.Load(tb.Context(), spvtest.Shader(tb, module, vtn.Options{}), "", exec.Options{})
	must(tb, err)
	_, _, err = start(tb, k, oneGroup(1, args...), 16)
	return err
}

// storeMine stores %x, of 32 bits, at the work-item's place in the output.
const storeMine = `
	%words = OpBitcast %global_u32 %out
	%mine = OpPtrAccessChain %global_u32 %words %i
	%bits = OpBitcast %u32 %x
	OpStore %mine %bits`
