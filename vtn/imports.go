package vtn

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Producers have no instruction for some of OpenCL C's built-in functions, and leave calls
// to them that no library resolves. They are known here by name.

// A builtInCall is a call of an imported function. Params is nil if the name is not mangled.
type builtInCall struct {
	clc.Signature
	args []spirv.ID
}

// callBuiltIn translates the present call of an imported function if its name is that of an
// OpenCL C built-in, and reports whether it did.
func (t *translator) callBuiltIn(symbol string, args []spirv.ID) bool {
	signature, mangled := clc.Demangle(symbol)
	if !mangled {
		signature = clc.Signature{Name: symbol}
	}
	c := builtInCall{signature, args}
	if t.callOpenCLStd(c) || t.callAddressSpace(c) {
		return true
	}
	if !mangled {
		return t.callRuntime(c)
	}
	return t.callClock(c) || len(c.Params) == len(args) && len(args) > 0 &&
		(t.callAtomic(c) || t.callFence(c) || t.callMediaOp(c) || t.callImage(c) || t.callPackedDot(c) || t.callCollective(c))
}

// takes reports whether the call has these types of parameter, or all but some of the last ones.
func (c builtInCall) takes(required int, params ...clc.Type) bool {
	n := len(c.Params)
	return required <= n && n <= len(params) && slices.Equal(c.Params, params[:n])
}

// standIn returns an instruction that has the result of the present call.
func (t *translator) standIn(op spirv.Op, operands ...spirv.ID) spirv.Inst {
	in := spirv.Inst{uint32(op), uint32(t.in.ResultType()), uint32(t.in.Result())}
	for _, id := range operands {
		in = append(in, uint32(id))
	}
	return in
}

// callOpenCLStd takes printf, and "__spirv_ocl_X", which is LLVM's spelling of the instruction X.
func (t *translator) callOpenCLStd(c builtInCall) bool {
	name, ok := strings.CutPrefix(c.Name, "__spirv_ocl_")
	if !ok && name != "printf" {
		return false
	}
	i := slices.IndexFunc(grammar.CL, func(e grammar.Entry) bool { return e.Name == name })
	if i < 0 || slices.ContainsFunc(grammar.CL[i].Operands, func(o grammar.Operand) bool { return o.Kind != grammar.KindIdRef }) {
		return false
	}
	const noSet = 0
	return t.dispatchCL(t.standIn(spirv.OpExtInst, append([]spirv.ID{noSet, spirv.ID(grammar.CL[i].Value)}, c.args...)...))
}

func (t *translator) callAddressSpace(c builtInCall) bool {
	if len(c.args) != 1 {
		return false
	}
	switch b := t.b; {
	case c.Name == "__to_global":
		t.define(t.toSpace(t.pointer(c.args[0]), nir.ModeGlobal))
	case c.Name == "__to_local":
		t.define(t.toSpace(t.pointer(c.args[0]), nir.ModeShared))
	case c.Name == "__to_private":
		t.define(t.toSpace(t.pointer(c.args[0]), nir.ModeFunction))
	case c.Name == "get_fence" && len(c.Params) == 1 && c.Params[0].Space == clc.Generic:
		t.define(b.BCSel(b.DerefModeIs(t.pointer(c.args[0]), nir.ModeShared), b.Imm32(localFence), b.Imm32(globalFence)))
	default:
		return false
	}
	return true
}
