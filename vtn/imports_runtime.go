package vtn

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Clang and LLVM call on a run-time library that no device has. Its names are not mangled.

func (c importedCall) runtime() bool {
	switch {
	case c.Name == "__cxa_atexit" && len(c.args) == 3:
		// OpenCL never runs the destructors of program-scope objects, so registering one fails.
		c.define(c.b.Imm32(-1))
		return true
	case (c.Name == "ldexpf" || c.Name == "ldexp") && len(c.args) == 2: // what the optimizer makes of exp2 of an integer
		return c.translateAsCL(spirv.CLOpLdexp, c.args...)
	}
	return c.sizedAtomic() || c.kernelQuery()
}

// sizedAtomic takes the likes of __atomic_fetch_add_4, as the OpenCL C function that does the same.
func (c importedCall) sizedAtomic() bool {
	name, ok := strings.CutPrefix(c.Name, "__atomic_")
	if !ok || len(name) < 2 {
		return false
	}
	size := slices.Index([]string{"_2", "_4", "_8"}, name[len(name)-2:])
	if size < 0 {
		return false
	}
	element, orders := clc.Type{Base: [...]clc.Base{clc.Short, clc.Int, clc.Long}[size]}, 1
	name = name[:len(name)-2]
	switch name {
	case "fetch_umin", "fetch_umax":
		name = strings.TrimPrefix(name, "fetch_u")
		element.Base = [...]clc.Base{clc.UShort, clc.UInt, clc.ULong}[size]
	case "compare_exchange":
		name, orders = "compare_exchange_strong", 2
	}
	if len(c.args) <= orders {
		return false
	}
	c.Name = "atomic_" + name
	c.Params = slices.Repeat([]clc.Type{element}, len(c.args)-orders)
	c.Params[0] = clc.PointerTo(element, clc.Generic)
	c.Params = append(c.Params, slices.Repeat([]clc.Type{memoryOrderType}, orders)...)
	return c.atomic()
}

// kernelQuery takes what clang makes of get_kernel_work_group_size and its kin.
func (c importedCall) kernelQuery() bool {
	plain, ranged := len(c.args) == 2, len(c.args) == 3
	switch {
	case c.Name == "__get_kernel_work_group_size_impl" && plain:
		c.defineCount(c.b.KernelMaxWorkgroupSize(c.soleBlock()))
	case c.Name == "__get_kernel_preferred_work_group_size_multiple_impl" && plain:
		c.defineCount(c.b.KernelSubgroupSize(c.soleBlock()))
	case c.Name == "__get_kernel_sub_group_count_for_ndrange_impl" && ranged:
		c.defineCount(subgroupCount(c.b, c.soleBlock(), c.ndRangeAt(c.args[0])))
	case c.Name == "__get_kernel_max_sub_group_size_for_ndrange_impl" && ranged:
		c.defineCount(largestSubgroup(c.b, c.soleBlock(), c.ndRangeAt(c.args[0])))
	default:
		return false
	}
	return true
}

// soleBlock returns the block that a query is about. LLVM's back end passes a null pointer for it.
func (c importedCall) soleBlock() *nir.Func {
	c.spend(int64(len(c.entries)))
	blocks := slices.DeleteFunc(slices.Clone(c.entries), func(e entryPoint) bool { return !e.isBlock() })
	if len(blocks) != 1 {
		panic(unsupportedf("the query does not say which of the module's %d blocks it is about", len(blocks)))
	}
	return c.function(blocks[0].fn)
}

// ndRangeAt reads an ndrange_t through a pointer that does not say that it points to one.
func (c importedCall) ndRangeAt(pointer spirv.ID) ndRange {
	b, words := c.b, c.pointerTo(pointer, nir.IntType(c.pointerBits))
	sizes := func(member int) nir.Value {
		return b.Gather(3, func(dim int) nir.Value {
			return b.Load(b.DerefPtrAsArray(words, b.ImmAddress(int64(1+3*(member-rangeOffset)+dim))))
		})
	}
	return ndRange{b.Load(c.pointerTo(pointer, nir.IntType(32))), sizes(rangeOffset), sizes(rangeGlobal), sizes(rangeLocal)}
}
