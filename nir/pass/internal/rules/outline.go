package rules

import (
	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// An outline packs into one word what a glance at the sources of an instruction shows. Comparing
// it with a pattern's rules out nearly all rules that do not fit, and never one that does.
type outline uint64

// The fields of each source, and then one bit for the first two together.
const (
	opField    outline = nir.MaxOps - 1
	sizeShift          = 9
	sizeField  outline = 127 << sizeShift
	isZeroBit  outline = 1 << 16
	isUnitBit  outline = 1 << 17 // a constant that is 1 or -1, as an integer or a float, or is -0.0
	sourceBits         = 18

	areSameBit outline = 1 << 63
)

const _ = uint(1<<sizeShift - nir.MaxOps)

func outlineOf(v nir.Value) (o outline) {
	var first nir.Value
	for i := range min(v.NumSrcs(), len(term{}.srcs)) {
		src := v.Src(i)
		fields := outline(src.Op()) | outline(src.Bits())<<sizeShift
		if src.Op() == nir.Const {
			fields |= constantFields(src.ConstLane(0), src.Bits())
		}
		o |= fields << (i * sourceBits)
		if i == 0 {
			first = src
		} else if i == 1 && (src == first || src.Op() == nir.Const && first.Op() == nir.Const) {
			o |= areSameBit
		}
	}
	return o
}

// floatOnes has 1.0 by the number of 16-bit parts in a float.
var floatOnes = [...]uint64{1: numeric.FloatBits(1, 16), 2: numeric.FloatBits(1, 32), 4: numeric.FloatBits(1, 64)}

func constantFields(x uint64, bits int) outline {
	magnitude := x & (mask(bits) >> 1)
	switch {
	case x == 0:
		return isZeroBit
	case x == 1 || x == mask(bits) || magnitude == 0 || magnitude == floatOnes[bits/16]:
		return isUnitBit
	}
	return 0
}

// swapped returns o with its first two sources in the other order.
func (o outline) swapped() outline {
	const source = 1<<sourceBits - 1
	differences := (o ^ o>>sourceBits) & source
	return o ^ differences ^ differences<<sourceBits
}

// A filter is what a pattern needs of an outline: that the bits of care are those of want.
type filter struct{ care, want outline }

func (f filter) admits(o outline) bool { return o&f.care == f.want }

func filterOf(pattern *term) (f filter) {
	sources := pattern.sources()
	for i, src := range sources {
		want := outline(src.op) | outline(src.bits)<<sizeShift
		if src.kind == integerKind || src.kind == realKind {
			want |= constantFields(src.literal(16), 16) & constantFields(src.literal(64), 64)
		}
		care := want
		if src.op != 0 {
			care |= opField
		}
		if src.bits != 0 {
			care |= sizeField
		}
		f.care |= care << (i * sourceBits)
		f.want |= want << (i * sourceBits)
	}
	if len(sources) > 1 && sources[0].slot != 0 && sources[0].slot == sources[1].slot {
		f.care |= areSameBit
		f.want |= areSameBit
	}
	return f
}
