package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// systemValues maps built-in variables to intrinsics. Sub-groups are named twice where OpenCL
// and Vulkan differ: Vulkan's size is that of a whole one.
var systemValues = [...]struct {
	builtIn spirv.BuiltIn
	op      nir.Op
}{
	{spirv.BuiltInGlobalInvocationId, nir.LoadGlobalID},
	{spirv.BuiltInGlobalOffset, nir.LoadGlobalOffset},
	{spirv.BuiltInGlobalSize, nir.LoadGlobalSize},
	{spirv.BuiltInGlobalLinearId, nir.LoadGlobalIndex},
	{spirv.BuiltInLocalInvocationId, nir.LoadLocalID},
	{spirv.BuiltInLocalInvocationIndex, nir.LoadLocalIndex},
	{spirv.BuiltInWorkgroupId, nir.LoadWorkgroupID},
	{spirv.BuiltInWorkgroupSize, nir.LoadWorkgroupSize},
	{spirv.BuiltInEnqueuedWorkgroupSize, nir.LoadEnqueuedWorkgroupSize},
	{spirv.BuiltInNumWorkgroups, nir.LoadNumWorkgroups},
	{spirv.BuiltInWorkDim, nir.LoadWorkDim},
	{spirv.BuiltInSubgroupId, nir.LoadSubgroupID},
	{spirv.BuiltInSubgroupLocalInvocationId, nir.LoadSubgroupInvocation},
	{spirv.BuiltInSubgroupSize, nir.LoadSubgroupSize},
	{spirv.BuiltInSubgroupMaxSize, nir.LoadSubgroupMaxSize},
	{spirv.BuiltInNumSubgroups, nir.LoadNumSubgroups},
	{spirv.BuiltInNumEnqueuedSubgroups, nir.LoadNumEnqueuedSubgroups},
}

// builtInAt returns the built-in that id is the variable of, if it is one.
func (t *translator) builtInAt(id spirv.ID) (spirv.BuiltIn, bool) {
	if !t.isGlobal(id) {
		return 0, false
	}
	g := t.global(id)
	return spirv.BuiltIn(g.at), g.kind == globalBuiltIn
}

// loadBuiltIn gives a built-in the width that the module declares, which need not be that of size_t.
func (t *translator) loadBuiltIn(b *nir.Builder, builtIn spirv.BuiltIn, typ *spvType) nir.Value {
	checkClass(typ, nir.ClassInt)
	checkPlain(typ)
	if builtIn == spirv.BuiltInSubgroupSize && !t.kernel {
		builtIn = spirv.BuiltInSubgroupMaxSize
	}
	return builtInValue(b, builtIn, typ.shape.Bits()).Slice(0, typ.shape.Lanes())
}

// builtInValue returns all the lanes of a built-in.
func builtInValue(b *nir.Builder, builtIn spirv.BuiltIn, bits int) nir.Value {
	for _, row := range systemValues {
		if row.builtIn == builtIn {
			return b.U2U(b.Intrinsic(row.op, nir.ShapeOf(max(bits, 32), 0)), bits)
		}
	}
	return b.Bitcast(subgroupMask(b, builtIn), bits)
}

// beyondLastDimension returns what OpenCL C's work-item function gives for a dimension above 2,
// if v is its built-in vector. The Khronos translator indexes that without a check.
func beyondLastDimension(v nir.Value) (value int64, ok bool) {
	switch v.Op() {
	case nir.LoadGlobalID, nir.LoadGlobalOffset, nir.LoadLocalID, nir.LoadWorkgroupID:
		return 0, !v.IsSwizzled()
	case nir.LoadGlobalSize, nir.LoadWorkgroupSize, nir.LoadEnqueuedWorkgroupSize, nir.LoadNumWorkgroups:
		return 1, !v.IsSwizzled()
	}
	return 0, false
}

// subgroupMask returns four words with a bit for each work-item of the sub-group whose number
// compares to this one's as the built-in says.
func subgroupMask(b *nir.Builder, builtIn spirv.BuiltIn) nir.Value {
	less := func() nir.Value { return bitsBelow(b, b.LoadSubgroupInvocation()) }
	atMost := func() nir.Value { return bitsBelow(b, b.IAdd(b.LoadSubgroupInvocation(), b.Imm32(1))) }
	switch builtIn {
	case spirv.BuiltInSubgroupLtMask:
		return less()
	case spirv.BuiltInSubgroupLeMask:
		return atMost()
	case spirv.BuiltInSubgroupEqMask:
		return b.IXor(less(), atMost())
	case spirv.BuiltInSubgroupGeMask:
		return b.IXor(less(), bitsBelow(b, b.LoadSubgroupMaxSize()))
	case spirv.BuiltInSubgroupGtMask:
		return b.IXor(atMost(), bitsBelow(b, b.LoadSubgroupMaxSize()))
	}
	panic(unsupportedf("the built-in %s cannot be translated", builtIn))
}

// bitsBelow returns four words that have their lowest n bits set.
func bitsBelow(b *nir.Builder, n nir.Value) nir.Value {
	inWord := b.IMax(b.ISub(n, b.Const(32, 0, 32, 64, 96)), b.Imm32(0))
	return b.BCSel(b.ULt(inWord, b.Imm32(32)), b.INot(b.IShl(b.Imm32(-1), inWord)), b.Imm32(-1))
}

// builtInVariable serves every use of a built-in but a plain load, with a local copy of it.
func (t *translator) builtInVariable(g *global) nir.Value {
	builtIn, typ := spirv.BuiltIn(g.at), g.typ.elem
	local := t.newLocal(builtIn.String(), typ.nir)
	t.top.Store(local, t.loadBuiltIn(t.top, builtIn, typ))
	return local
}
