package vtn

import (
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Producers leave some of OpenCL C's built-in functions as calls to imports that no library
// resolves, and the translator leaves all of them so in C++ for OpenCL. They are known here by name
// and parameter types. Most become the instruction that a producer would have written: a stand-in.

// An importedCall is a call of an imported function.
// Each family of functions has a method that translates the call, or reports false if it is another's.
type importedCall struct {
	*translator
	clc.Signature
	mangled bool
	args    []spirv.ID
}

// translateImport translates the present call if symbol names a built-in, and reports whether it did.
func translateImport(t *translator, symbol string, args []spirv.ID) bool {
	if t.options.Linked[symbol] {
		return false
	}
	signature, mangled := clc.Demangle(symbol)
	if !mangled {
		signature = clc.Signature{Name: symbol}
	}
	c := importedCall{t, signature, mangled, args}
	switch {
	case c.spirvFriendly(symbol), c.print(), c.addressSpace():
		return true
	case !mangled:
		return c.runtime() || c.named()
	case len(c.Params) != len(args):
		return false
	case c.workItem(), c.clock(), c.named():
		return true
	case len(args) == 0:
		return false
	}
	return c.atomic() || c.fence() || c.asyncCopy() || c.imageFunction() || c.mediaOp() ||
		c.conversionFunction() || c.relational() || c.dot() || c.packedDot() || c.vectorAccess() || c.openCLStd() ||
		c.collective() || c.workGroupBroadcast() || c.intelFunction()
}

// takes reports whether the call has these types of parameter, or all but some of the last ones.
func (c importedCall) takes(required int, params ...clc.Type) bool {
	n := len(c.Params)
	return required <= n && n <= len(params) && slices.Equal(c.Params, params[:n])
}

// isNumber reports whether t is a scalar or vector of integers or floats.
func isNumber(t clc.Type) bool { return t.Base.Bits() >= 8 && t == clc.Vector(t.Base, t.Lanes) }

// standIn returns an instruction that has the result of the present call, if it has one at all.
func (c importedCall) standIn(op spirv.Op, operands ...spirv.ID) spirv.Inst {
	in := spirv.Inst{uint32(op)}
	if hasResult(op) {
		in = append(in, uint32(c.in.ResultType()), uint32(c.in.Result()))
	}
	for _, id := range operands {
		in = append(in, uint32(id))
	}
	return in
}

// translateAs translates a stand-in, unless the operands do not suit the instruction.
func (c importedCall) translateAs(op spirv.Op, operands ...spirv.ID) bool {
	in := c.standIn(op, operands...)
	return in.Check() == nil && c.dispatch(in)
}

// translateAsCL is translateAs for an instruction of OpenCL.std.
func (c importedCall) translateAsCL(op spirv.CLOp, operands ...spirv.ID) bool {
	const noSet = 0
	in := c.standIn(spirv.OpExtInst, append([]spirv.ID{noSet, spirv.ID(op)}, operands...)...)
	return op.Check(in) == nil && c.dispatchCL(in)
}

// translateInScope is translateAs for an instruction whose first operand is a scope. The module
// may have no constant for that, so the stand-in has the id 0 there.
func (c importedCall) translateInScope(scope nir.Scope, op spirv.Op, operands ...spirv.ID) bool {
	c.impliedScope = scope
	translated := c.translateAs(op, append([]spirv.ID{0}, operands...)...)
	c.impliedScope = nir.ScopeNone
	return translated
}

// groupScope is the module's, but knows the scope of a stand-in too.
func (t *translator) groupScope(id spirv.ID) nir.Scope {
	if id == 0 && t.impliedScope != nir.ScopeNone {
		return t.impliedScope
	}
	return t.scope.groupScope(id)
}

func (c importedCall) print() bool {
	return c.Name == "printf" && c.translateAsCL(spirv.CLOpPrintf, c.args...)
}

func (c importedCall) addressSpace() bool {
	if len(c.args) != 1 {
		return false
	}
	switch b := c.b; {
	case c.Name == "__to_global":
		c.define(toSpace(c.b, c.pointer(c.args[0]), nir.ModeGlobal))
	case c.Name == "__to_local":
		c.define(toSpace(c.b, c.pointer(c.args[0]), nir.ModeShared))
	case c.Name == "__to_private":
		c.define(toSpace(c.b, c.pointer(c.args[0]), nir.ModeFunction))
	case c.Name == "get_fence" && len(c.Params) == 1 && c.Params[0].Space == clc.Generic:
		c.define(b.BCSel(b.DerefModeIs(c.pointer(c.args[0]), nir.ModeShared), b.Imm32(localFence), b.Imm32(globalFence)))
	default:
		return false
	}
	return true
}
