package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// WorkItems computes work-item built-ins from those that hardware or a driver supplies:
//
//   - on 32 bits, [nir.LoadLocalID], [nir.LoadWorkgroupID], [nir.LoadNumWorkgroups] and [nir.LoadEnqueuedWorkgroupSize];
//   - [nir.LoadGlobalSize], [nir.LoadGlobalOffset] and [nir.LoadWorkDim];
//   - [nir.LoadSubgroupID], [nir.LoadSubgroupInvocation] and [nir.LoadSubgroupMaxSize].
func WorkItems(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) {
		r.each(func(v nir.Value) bool { return derivedBuiltins[v.Op()] != nil }, func(b *nir.Builder, v nir.Value) nir.Value {
			return b.U2U(derivedBuiltins[v.Op()](workItem{b, &j.Target, max(v.Bits(), j.Shader.PointerBits)}), v.Bits())
		})
		r.each(isWideRegister, func(b *nir.Builder, v nir.Value) nir.Value {
			return b.U2U(b.Rebuild(v, nir.ShapeOf(32, 3)), v.Bits())
		})
	})
}

// isWideRegister reports whether v reads at another size what hardware holds in 32 bits.
func isWideRegister(v nir.Value) bool { return IsRegister(v.Op()) && v.Bits() != 32 }

// IsRegister reports whether op is a built-in that [WorkItems] leaves only on 32 bits.
func IsRegister(op nir.Op) bool {
	return op == nir.LoadLocalID || op == nir.LoadWorkgroupID || op == nir.LoadNumWorkgroups || op == nir.LoadEnqueuedWorkgroupSize
}

// RemovesBuiltin reports whether op is gone once [FoldPromises] and [WorkItems] have run.
func RemovesBuiltin(t *nir.Target, op nir.Op) bool {
	return derivedBuiltins[op] != nil || isPromised(t, op)
}

var derivedBuiltins = [nir.MaxOps]func(workItem) nir.Value{
	nir.LoadGlobalID:             workItem.globalID,
	nir.LoadGlobalIndex:          workItem.globalIndex,
	nir.LoadLocalIndex:           workItem.localIndex,
	nir.LoadWorkgroupSize:        workItem.groupSize,
	nir.LoadSubgroupSize:         workItem.subgroupSize,
	nir.LoadNumSubgroups:         func(w workItem) nir.Value { return w.subgroupsIn(w.groupSize()) },
	nir.LoadNumEnqueuedSubgroups: func(w workItem) nir.Value { return w.subgroupsIn(w.LoadEnqueuedWorkgroupSize(32)) },
}

// A workItem builds the derived built-ins. Those within a work-group have 32 bits.
type workItem struct {
	*nir.Builder
	target *nir.Target
	bits   int // of places in the whole range
}

// groupStart is the place of the work-group's first work-item, without the offset.
func (w workItem) groupStart() nir.Value {
	return w.IMul(w.U2U(w.LoadWorkgroupID(32), w.bits), w.U2U(w.LoadEnqueuedWorkgroupSize(32), w.bits))
}

func (w workItem) place() nir.Value { return w.IAdd(w.groupStart(), w.U2U(w.LoadLocalID(32), w.bits)) }

func (w workItem) globalID() nir.Value {
	if w.target.NoGlobalOffset {
		return w.place()
	}
	return w.IAdd(w.place(), w.LoadGlobalOffset(w.bits))
}

func (w workItem) globalIndex() nir.Value { return w.linear(w.place(), w.LoadGlobalSize(w.bits)) }

func (w workItem) localIndex() nir.Value { return w.linear(w.LoadLocalID(32), w.groupSize()) }

func (w workItem) linear(id, size nir.Value) nir.Value {
	row := w.IAdd(w.IMul(id.Lane(2), size.Lane(1)), id.Lane(1))
	return w.IAdd(w.IMul(row, size.Lane(0)), id.Lane(0))
}

// groupSize is cut short at the edge of a range that is no multiple of it.
func (w workItem) groupSize() nir.Value {
	if w.target.UniformWorkgroups {
		return w.LoadEnqueuedWorkgroupSize(32)
	}
	left := w.ISub(w.LoadGlobalSize(w.bits), w.groupStart())
	return w.U2U(w.UMin(left, w.U2U(w.LoadEnqueuedWorkgroupSize(32), w.bits)), 32)
}

func (w workItem) subgroupSize() nir.Value {
	whole := w.LoadSubgroupMaxSize()
	return w.UMin(whole, w.ISub(w.Reduce(nir.IMul, w.groupSize()), w.IMul(w.LoadSubgroupID(), whole)))
}

func (w workItem) subgroupsIn(size nir.Value) nir.Value {
	whole := w.LoadSubgroupMaxSize()
	return w.UDiv(w.IAdd(w.Reduce(nir.IMul, size), w.ISub(whole, w.Imm32(1))), whole)
}
