package pass

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/lower"
)

// A Contract says which instructions a preset can leave for a target: a back end that takes all of
// them is complete. No conversion among them saturates or has a rounding mode, each load and store
// is within [nir.Target.Memory], and each function has a [nir.Func.Tree].
type Contract struct {
	target      nir.Target
	pointerBits int
	absent      [nir.MaxOps]bool
}

// An Instruction is an op at some sizes.
type Instruction struct {
	Op nir.Op
	// Bits is the size of the result or, for a store or an atomic, of the value. It is 0 if there is neither.
	Bits int
	// SrcBits is the size of the first source of an ALU op, and 0 for other ops.
	SrcBits int
	// MaxLanes is the most lanes that the result or value has.
	MaxLanes int
}

// Contract returns what [Preset.Run] can leave of a shader with pointers of so many bits. Of the
// options, it heeds Target and KeepBuiltins.
func (p Preset) Contract(o Options, pointerBits int) *Contract {
	c := &Contract{target: p.Target(o.Target), pointerBits: pointerBits}
	for op := range nir.Ops() {
		c.absent[op] = op.IsDeref() || lower.RemovesBuiltin(&c.target, op)
	}
	exclude := func(holds bool, ops ...nir.Op) {
		for _, op := range ops {
			c.absent[op] = c.absent[op] || holds
		}
	}
	exclude(true, nir.Switch, nir.LoadReg, nir.StoreReg, nir.Printf, nir.DerefModeIs, nir.DerefArrayLength,
		nir.LoadDeref, nir.StoreDeref, nir.CopyDeref, nir.MemcpyDeref,
		nir.DerefAtomicLoad, nir.DerefAtomicStore, nir.DerefAtomic, nir.DerefAtomicSwap)
	exclude(!o.KeepBuiltins, nir.Call)
	exclude(c.target.NoPrintf, nir.LoadPrintfBuffer, nir.LoadPrintfBufferSize)

	isFlat := func(f nir.AddressFormat) bool { return f == nir.AddressGlobal32 || f == nir.AddressGlobal64 }
	formats := c.target.Addresses
	exclude(isFlat(formats.Shared), nir.LoadShared, nir.StoreShared, nir.SharedAtomicLoad, nir.SharedAtomicStore, nir.SharedAtomic, nir.SharedAtomicSwap)
	exclude(!isFlat(formats.Shared), nir.LoadSharedBase, nir.LoadSharedSize)
	exclude(isFlat(formats.Scratch), nir.LoadScratch, nir.StoreScratch)
	exclude(!isFlat(formats.Scratch), nir.LoadScratchBase, nir.LoadScratchSize)
	return c
}

// Instructions lists all that the contract allows, by op and then by size.
func (c *Contract) Instructions() (list []Instruction) {
	add := func(op nir.Op, srcBits, bits int) {
		if lanes, ok := c.maxLanes(op, srcBits, bits); ok {
			list = append(list, Instruction{Op: op, Bits: bits, SrcBits: srcBits, MaxLanes: lanes})
		}
	}
	for op := range nir.Ops() {
		if op.IsALU() {
			for _, v := range op.Variants() {
				add(op, v.SrcBits, v.Bits)
			}
			continue
		}
		sizes := op.DataSizes(c.pointerBits)
		for _, bits := range sizes {
			add(op, 0, bits)
		}
		if len(sizes) == 0 || op == nir.Call || op == nir.CallIndirect {
			add(op, 0, 0)
		}
	}
	slices.SortStableFunc(list, func(a, b Instruction) int { return cmp.Or(cmp.Compare(a.Op, b.Op), cmp.Compare(a.Bits, b.Bits)) })
	return list
}

// maxLanes returns the most lanes that an op may have at sizes that the IR allows it, and whether it may occur at all.
func (c *Contract) maxLanes(op nir.Op, srcBits, bits int) (lanes int, ok bool) {
	t := &c.target
	lanes = lower.MaxLanes(t, op)
	switch {
	case op == nir.Mov || op == nir.Vec:
		return lanes, true
	case op.IsALU():
		return min(lanes, t.VectorOps.Lanes(op, max(srcBits, bits))), t.Computes(op, srcBits, bits)
	case op == nir.Const || op == nir.Undef || op == nir.Phi:
		return min(lanes, t.VectorOps.Widest(bits)), true
	case c.absent[op] || !t.Has(op, bits) || bits != 32 && lower.IsRegister(op):
		return 0, false
	case isLimitedAccess(op):
		const amplyAligned = 128
		for lanes > 0 && !t.Memory.Of(op).Takes(nir.ShapeOf(bits, lanes), amplyAligned) {
			lanes--
		}
		return lanes, lanes > 0
	}
	return min(lanes, op.DataLanes()), true
}

func isLimitedAccess(op nir.Op) bool { return (op.IsLoad() || op.IsStore()) && op != nir.LoadUniform }

// Check returns an error of the kind [nir.ErrUnsupported] for the first thing in s that the contract does not allow.
func (c *Contract) Check(s *nir.Shader) error {
	for _, f := range s.Funcs {
		if f.HasBody() && f.Tree() == nil {
			return fmt.Errorf("%w: the target's contract wants structured control flow, which %s has not", nir.ErrUnsupported, job.NameOf(f))
		}
		for v := range f.Values() {
			if breach := c.breachBy(v); breach != "" {
				return fmt.Errorf("%w: the target's contract has no %v%s, in %s", nir.ErrUnsupported, v.Op(), breach, job.NameOf(f))
			}
		}
	}
	return nil
}

// breachBy returns what is wrong with v, in words that follow the name of its op, or nothing.
func (c *Contract) breachBy(v nir.Value) string {
	op, data, srcBits := v.Op(), v, 0
	if op.IsALU() {
		srcBits = v.Src(0).Bits()
	} else {
		data = lower.DataOf(v)
	}
	lanes, ok := c.maxLanes(op, srcBits, data.Bits())
	switch {
	case c.absent[op]:
		return " at all"
	case !ok && op.IsALU() && srcBits != v.Bits():
		return fmt.Sprintf(" from %d to %d bits", srcBits, v.Bits())
	case !ok || data.Lanes() > lanes:
		return fmt.Sprintf(" of %v bits", data.Shape())
	case op.IsConversion() && (v.Flags()&nir.Saturate != 0 || v.Flags().Rounding() != 0):
		return fmt.Sprintf(" with the flags %v", v.Flags())
	}
	if _, isAccess := op.AddressSrc(); !isAccess || op == nir.LoadUniform {
		return ""
	}
	limits := c.target.Memory.Of(op)
	if !limits.TakesOffset(int64(v.Offset())) {
		return fmt.Sprintf(" with the offset %d", v.Offset())
	}
	if align := cmp.Or(v.Align(), data.Shape().LaneBytes()); !op.IsAtomic() && !limits.Takes(data.Shape(), align) {
		return fmt.Sprintf(" of %v bits at a multiple of %d bytes", data.Shape(), align)
	}
	return ""
}

// CheckTarget returns an error if no shader can be compiled for t: if it lowers a primitive op or ops
// that need each other, or if its limits on memory contradict each other.
func CheckTarget(t nir.Target) error {
	for _, limits := range []nir.AccessLimits{t.Memory.Global, t.Memory.Constant, t.Memory.Shared, t.Memory.Scratch, t.Memory.Buffer, t.Memory.Input} {
		if err := limits.Validate(); err != nil {
			return err
		}
	}
	j := job.New(job.Settings{Shader: &nir.Shader{FlushDenormals: t.FlushDenormals}, Target: t})
	defer j.Release()
	return lower.CheckOps(j)
}
