package memory

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// FoldOffsets moves the constant part of each explicit address into the offset that its access
// carries, so that accesses near each other need one register for all their addresses.
//
// An access takes over the address of one that dominates it and has the same base, its anchor.
// Without one it has the constants taken out of its own address, and is the anchor for later ones.
func FoldOffsets(f *nir.Func, j *job.Job) (changed bool) {
	before := f.Revision()
	o := job.Scratch[offsetFolder](j)
	o.j = j
	o.flow = j.Flow()
	o.uses = j.Uses()
	o.addresses = j.Addresses()
	o.anchors = o.anchors[:0]
	for b := range o.flow.Order() {
		for v := range b.Values() {
			if isExplicit(v.Op()) {
				o.fold(v)
			}
		}
	}
	return f.Revision() != before
}

type offsetFolder struct {
	j         *job.Job
	flow      *nir.Flow
	uses      *analysis.Uses
	addresses *analysis.Addresses
	anchors   []anchor // by base
	steps     int      // left for the address at hand
}

// An anchor is the value that an access has been left with for its address.
type anchor struct {
	analysis.Address
	value nir.Value
	block nir.Block // of the access, where the promises that the address does not wrap are sure to hold
}

func (o *offsetFolder) fold(v nir.Value) {
	limits := o.j.Target.Memory.Of(v.Op())
	i, _ := v.Op().AddressSrc()
	src := v.Src(i)
	if limits.NoOffset || src.Op() == nir.Const {
		return
	}
	address := o.addresses.Of(src)
	use := func(value nir.Value, distance int64) bool {
		offset := distance + int64(v.Offset())
		if !limits.TakesOffset(offset) {
			return false
		}
		if value != src {
			v.SetSrc(i, value)
			v.SetOffset(int(offset))
		}
		return true
	}

	// Two addresses in bounds are a distance apart that does not wrap. Only in buffers may one be outside.
	mayWrap := limits.NoWrap && limits == &o.j.Target.Memory.Buffer
	o.anchors = side.Extended(o.anchors, address.Base+1)
	a := &o.anchors[address.Base]
	if !mayWrap && a.serves(src, v.Block(), o.flow) && use(a.value, a.To(address)) {
		return
	}
	*a = anchor{address, src, v.Block()}
	if rest, constant := o.split(src, limits); use(rest, constant) {
		a.value = rest
		a.Offset -= constant
	}
}

func (a *anchor) serves(address nir.Value, b nir.Block, flow *nir.Flow) bool {
	return a.value.IsValid() && a.value.Bits() == address.Bits() && flow.Dominates(a.block, b)
}

// split returns an address as a value plus a constant.
func (o *offsetFolder) split(address nir.Value, limits *nir.AccessLimits) (rest nir.Value, constant int64) {
	if limits.NoWrap {
		x, n, ok := addsConstant(address)
		if !ok || n < 0 || address.Flags()&nir.NoUnsignedWrap == 0 {
			return address, 0
		}
		return x, n
	}
	const maxSplitSteps = 16
	o.steps = maxSplitSteps
	rest, constant = o.peel(address, true)
	if address.Bits() == 32 {
		constant = int64(int32(constant))
	}
	return rest, constant
}

// peel returns v without the constants that are added on the way to it, and their sum. It builds
// an instruction anew only if the old one is then left unused, so that the code does not grow.
func (o *offsetFolder) peel(v nir.Value, isUnshared bool) (rest nir.Value, constant int64) {
	o.steps--
	if o.steps < 0 || !v.Op().IsALU() || v.Def().Lanes() > 1 {
		return v, 0
	}
	peelSrc := func(src nir.Value) (nir.Value, int64) { return o.peel(src, isUnshared && o.uses.Count(src) == 1) }
	if x, n, ok := addsConstant(v); ok {
		rest, constant = peelSrc(x)
		return rest, constant + n
	}
	if !isUnshared || !o.j.Has(v.Op(), v.Src(0).Bits(), v.Bits()) {
		return v, 0
	}

	switch v.Op() {
	case nir.IAdd:
		x, first := peelSrc(v.Src(0))
		y, second := peelSrc(v.Src(1))
		if first+second != 0 {
			return nir.After(v).IAdd(x, y), first + second
		}
	case nir.IShl, nir.IMul:
		factor, ok := factorOf(v)
		if !ok {
			break
		}
		if x, n := peelSrc(v.Src(0)); n != 0 {
			return nir.After(v).ALU(v.Op(), x, v.Src(1)), n * factor
		}
	case nir.I2I, nir.U2U:
		if x, n := peelResized(v, peelSrc); n != 0 {
			return nir.After(v).Convert(v.Op(), x, v.Bits(), 0), n
		}
	}
	return v, 0
}

// peelResized is peel for the source of a conversion. Below an extension only one sum is taken
// apart: that it does not wrap says nothing of the sums that would be left of several.
func peelResized(v nir.Value, peel func(nir.Value) (nir.Value, int64)) (rest nir.Value, constant int64) {
	src := v.Src(0)
	x, n, isSum := addsConstant(src)
	switch {
	case v.Flags()&nir.Saturate != 0:
	case src.Bits() > v.Bits():
		return peel(src)
	case isSum && v.Op() == nir.I2I && src.Flags()&nir.NoSignedWrap != 0:
		return x, n
	case isSum && v.Op() == nir.U2U && src.Flags()&nir.NoUnsignedWrap != 0 && n >= 0:
		return x, n
	}
	return src, 0
}

func addsConstant(v nir.Value) (x nir.Value, n int64, ok bool) {
	if v.Op() != nir.IAdd {
		return x, 0, false
	}
	n, ok = v.Src(1).Int()
	if ok {
		return v.Src(0), n, true
	}
	n, ok = v.Src(0).Int()
	return v.Src(1), n, ok
}

// factorOf returns the constant that a shift or a product multiplies its first source by.
func factorOf(v nir.Value) (factor int64, ok bool) {
	factor, ok = v.Src(1).Int()
	if v.Op() == nir.IShl {
		factor = 1 << (factor & int64(v.Bits()-1))
	}
	return factor, ok
}
