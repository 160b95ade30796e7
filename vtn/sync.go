package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An ordering is what a barrier or an atomic does to the accesses around it.
type ordering struct {
	scope     nir.Scope
	semantics nir.Semantics
	modes     nir.Mode
}

// executionScope returns the scope that id, which must be a constant, names.
func (s *scope) executionScope(id spirv.ID) nir.Scope {
	switch scope := spirv.Scope(s.constUint(id)); scope {
	case spirv.ScopeInvocation:
		return nir.ScopeInvocation
	case spirv.ScopeSubgroup:
		return nir.ScopeSubgroup
	case spirv.ScopeWorkgroup:
		return nir.ScopeWorkgroup
	case spirv.ScopeQueueFamily:
		return nir.ScopeQueueFamily
	case spirv.ScopeDevice:
		return nir.ScopeDevice
	case spirv.ScopeCrossDevice:
		return nir.ScopeAllDevices
	default:
		panic(unsupportedf("the scope %s cannot be translated", scope))
	}
}

// groupScope is executionScope for an instruction that a sub-group or a work-group does together.
func (s *scope) groupScope(id spirv.ID) nir.Scope {
	scope := s.executionScope(id)
	if scope != nir.ScopeSubgroup && scope != nir.ScopeWorkgroup {
		panic(unsupportedf("work-items cannot do this together in the scope %s", scope))
	}
	return scope
}

var semanticsBits = [...]struct {
	bit       spirv.MemorySemantics
	semantics nir.Semantics
	modes     nir.Mode
}{
	{spirv.MemorySemanticsAcquire, nir.SemanticsAcquire, 0},
	{spirv.MemorySemanticsRelease, nir.SemanticsRelease, 0},
	{spirv.MemorySemanticsAcquireRelease, nir.SemanticsAcquire | nir.SemanticsRelease, 0},
	{spirv.MemorySemanticsSequentiallyConsistent, nir.SemanticsAcquire | nir.SemanticsRelease | nir.SemanticsSeqCst, 0},
	{spirv.MemorySemanticsMakeAvailable, nir.SemanticsMakeAvailable, 0},
	{spirv.MemorySemanticsMakeVisible, nir.SemanticsMakeVisible, 0},
	{spirv.MemorySemanticsUniformMemory, 0, nir.ModeSSBO | nir.ModeGlobal},
	{spirv.MemorySemanticsWorkgroupMemory, 0, nir.ModeShared},
	{spirv.MemorySemanticsCrossWorkgroupMemory, 0, nir.ModeGlobal},
	{spirv.MemorySemanticsImageMemory, 0, nir.ModeImage},
}

// ordering reads a memory scope and semantics. Unoptimized code computes them at run time, and
// then the strongest serve, as they do all that any other would.
func (t *translator) ordering(scope spirv.ID, semantics ...spirv.ID) ordering {
	const strongest = spirv.MemorySemanticsSequentiallyConsistent | spirv.MemorySemanticsWorkgroupMemory |
		spirv.MemorySemanticsCrossWorkgroupMemory | spirv.MemorySemanticsImageMemory
	o := ordering{scope: nir.ScopeAllDevices}
	if _, ok := t.tryConstUint(scope); ok {
		o.scope = t.executionScope(scope)
	} else {
		t.value(scope)
	}
	for _, id := range semantics {
		mask, ok := t.tryConstUint(id)
		if !ok {
			t.value(id)
			mask = uint64(strongest)
		}
		for _, row := range semanticsBits {
			if spirv.MemorySemantics(mask)&row.bit != 0 {
				o.semantics, o.modes = o.semantics|row.semantics, o.modes|row.modes
			}
		}
	}
	return o
}

// barrier makes the work-items of a scope wait for each other; with ScopeNone it only orders memory.
func (t *translator) barrier(scope nir.Scope, o ordering) {
	if t.kernel && o.modes != 0 && o.semantics == 0 { // OpenCL 1.2's fences name no order
		o.semantics = nir.SemanticsAcquire | nir.SemanticsRelease
	}
	t.b.Barrier(scope, o.scope, o.semantics, o.modes)
}

func (t *translator) opControlBarrier(in spirv.ControlBarrier) {
	t.barrier(t.barrierScope(in), t.ordering(in.Memory(), in.Semantics()))
}

func (t *translator) opMemoryBarrier(in spirv.MemoryBarrier) {
	t.barrier(nir.ScopeNone, t.ordering(in.Memory(), in.Semantics()))
}

// A split barrier is right if the arrival releases memory and all the waiting is done at the wait.
func (t *translator) opControlBarrierArriveINTEL(in spirv.ControlBarrierArriveINTEL) {
	t.groupScope(in.Execution())
	t.barrier(nir.ScopeNone, t.ordering(in.Memory(), in.Semantics()))
}

func (t *translator) opControlBarrierWaitINTEL(in spirv.ControlBarrierWaitINTEL) {
	t.barrier(t.groupScope(in.Execution()), t.ordering(in.Memory(), in.Semantics()))
}
