package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

func (d *declarer) opTypeQueue(spirv.TypeQueue)             { d.defineOpaque("queue_t", 1) }
func (d *declarer) opTypeDeviceEvent(spirv.TypeDeviceEvent) { d.defineOpaque("clk_event_t", 1) }

// isBlock reports whether an entry point is the one that clang makes of a block. Only the device launches those.
func (e *entryPoint) isBlock() bool {
	return strings.HasPrefix(e.name, "__") && strings.Contains(e.name, "_block_invoke") && strings.HasSuffix(e.name, "_kernel")
}

//vtn:dispatch translator.directIntrinsic
var eventRules = [...]directRule{
	{spirv.OpGetDefaultQueue, nir.LoadDefaultQueue},
	{spirv.OpCreateUserEvent, nir.CreateUserEvent},
	{spirv.OpSetUserEventStatus, nir.SetUserEventStatus},
	{spirv.OpRetainEvent, nir.RetainEvent},
	{spirv.OpReleaseEvent, nir.ReleaseEvent},
	{spirv.OpIsValidEvent, nir.IsValidEvent},
	{spirv.OpCaptureEventProfilingInfo, nir.CaptureEventProfile},
}

// object returns the operand id or, if it is a pointer, what that points to. Compilers pass
// ranges and sizes either way.
func (t *translator) object(id spirv.ID) operand {
	x := t.operand(id)
	if x.typ.kind != typePointer {
		return x
	}
	typ := t.pointeeOf(x.typ)
	if typ == nil {
		panic(unsupportedf("%s does not say what it points to", t.describe(id)))
	}
	x = operand{derefOf(t.b, x, typ.nir), typ}
	if !typ.isAggregate() {
		x.Value = place(x).load(t.b, memoryAccess{})
	}
	return x
}

// rangeSizes returns one size, or an array of up to three, as a vector.
func rangeSizes(b *nir.Builder, x operand) nir.Value {
	if !x.typ.isAggregate() {
		return b.U2U(x.Value, b.Func().PointerBits())
	}
	if x.typ.kind != typeArray || x.typ.length() > 3 {
		panic(invalidf("a %s is not the sizes of a range", x.typ))
	}
	return b.Gather(int(x.typ.length()), func(i int) nir.Value {
		return b.U2U(place(x).part(b, int64(i)).load(b, memoryAccess{}), b.Func().PointerBits())
	})
}

// The members of an ndrange_t.
const (
	rangeDims = iota
	rangeOffset
	rangeGlobal
	rangeLocal
)

func (t *translator) opBuildNDRange(in spirv.BuildNDRange) {
	b, result := t.b, t.temporary("ndrange", t.dataType(in.ResultType()))
	if result.typ.kind != typeStruct {
		panic(invalidf("a %s is not a range", result.typ))
	}
	dims := 1
	for member, id := range [...]spirv.ID{rangeOffset: in.GlobalWorkOffset(), rangeGlobal: in.GlobalWorkSize(), rangeLocal: in.LocalWorkSize()} {
		if member == rangeDims {
			continue
		}
		sizes, array := rangeSizes(b, t.object(id)), result.part(b, int64(member))
		if member == rangeGlobal {
			dims = sizes.Lanes()
		}
		for dim := range 3 {
			size := b.ImmAddress(0)
			if dim < sizes.Lanes() {
				size = sizes.Lane(dim)
			}
			array.part(b, int64(dim)).store(b, size, memoryAccess{})
		}
	}
	result.part(b, rangeDims).store(b, b.Imm32(dims), memoryAccess{})
	t.bind(result.Value)
}

type ndRange struct{ dims, offset, global, local nir.Value }

func (t *translator) ndRange(id spirv.ID) ndRange {
	r := place(t.object(id))
	if r.typ.kind != typeStruct {
		panic(invalidf("a %s is not a range", r.typ))
	}
	sizes := func(member int64) nir.Value { return rangeSizes(t.b, operand(r.part(t.b, member))) }
	return ndRange{r.part(t.b, rangeDims).load(t.b, memoryAccess{}), sizes(rangeOffset), sizes(rangeGlobal), sizes(rangeLocal)}
}

func (t *translator) isNonNull(pointer spirv.ID) nir.Value {
	return t.b.INe(t.value(pointer), t.b.ImmAddress(0))
}

func (t *translator) opEnqueueKernel(in spirv.EnqueueKernel) {
	invoke, r := t.function(in.Invoke()), t.ndRange(in.NDRange())
	var localSizes []nir.Value
	for _, id := range in.LocalSize() {
		localSizes = append(localSizes, rangeSizes(t.b, t.object(id)))
	}
	if len(invoke.Params) != 1+len(localSizes) || invoke.Result != nil {
		panic(invalidf("%q does not take a block and %d pointers to local memory", invoke.Name, len(localSizes)))
	}
	align, _ := t.tryConstUint(in.ParamAlign())
	t.define(t.b.EnqueueKernel(
		t.value(in.Queue()), t.count(in.NumEvents()), t.pointer(in.WaitEvents()), t.isNonNull(in.RetEvent()), t.pointer(in.RetEvent()),
		t.count(in.Flags()), r.dims, r.offset, r.global, r.local, t.pointer(in.Param()), t.count(in.ParamSize()),
		invoke, alignment(align), localSizes...))
}

func (t *translator) opEnqueueMarker(in spirv.EnqueueMarker) {
	t.define(t.b.EnqueueMarker(
		t.value(in.Queue()), t.count(in.NumEvents()), t.pointer(in.WaitEvents()), t.isNonNull(in.RetEvent()), t.pointer(in.RetEvent())))
}

func (t *translator) opGetKernelWorkGroupSize(in spirv.GetKernelWorkGroupSize) {
	t.defineCount(t.b.KernelMaxWorkgroupSize(t.function(in.Invoke())))
}

func (t *translator) opGetKernelPreferredWorkGroupSizeMultiple(in spirv.GetKernelPreferredWorkGroupSizeMultiple) {
	t.defineCount(t.b.KernelSubgroupSize(t.function(in.Invoke())))
}

func (t *translator) opGetKernelMaxNumSubgroups(in spirv.GetKernelMaxNumSubgroups) {
	t.defineCount(maxSubgroups(t.b, t.function(in.Invoke())))
}

func maxSubgroups(b *nir.Builder, invoke *nir.Func) nir.Value {
	return b.UDiv(b.KernelMaxWorkgroupSize(invoke), b.KernelSubgroupSize(invoke))
}

func (t *translator) opGetKernelLocalSizeForSubgroupCount(in spirv.GetKernelLocalSizeForSubgroupCount) {
	b := t.b
	invoke := t.function(in.Invoke())
	count := t.count(in.SubgroupCount())
	t.defineCount(b.BCSel(b.UGe(maxSubgroups(b, invoke), count), b.IMul(count, b.KernelSubgroupSize(invoke)), b.Imm32(0)))
}

func (t *translator) opGetKernelNDrangeSubGroupCount(in spirv.GetKernelNDrangeSubGroupCount) {
	t.defineCount(subgroupCount(t.b, t.function(in.Invoke()), t.ndRange(in.NDRange())))
}

func subgroupCount(b *nir.Builder, invoke *nir.Func, r ndRange) nir.Value {
	return divideUp(b, b.KernelWorkgroupSize(r.dims, r.global, r.local, invoke), b.KernelSubgroupSize(invoke))
}

func (t *translator) opGetKernelNDrangeMaxSubGroupSize(in spirv.GetKernelNDrangeMaxSubGroupSize) {
	t.defineCount(largestSubgroup(t.b, t.function(in.Invoke()), t.ndRange(in.NDRange())))
}

func largestSubgroup(b *nir.Builder, invoke *nir.Func, r ndRange) nir.Value {
	return b.UMin(b.KernelWorkgroupSize(r.dims, r.global, r.local, invoke), b.KernelSubgroupSize(invoke))
}

func divideUp(b *nir.Builder, n, by nir.Value) nir.Value {
	return b.UDiv(b.IAdd(n, b.ISub(by, b.Imm32(1))), by)
}
