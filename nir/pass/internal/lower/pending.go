package lower

import "github.com/spv2nir/spv2nir/nir"

// SingleOps stands for the pass [Ops] in a set of lowerings.
const SingleOps nir.Lowerings = 1 << 31

// Stated returns the lowerings that a target names.
func Stated(t *nir.Target) nir.Lowerings {
	if t.LowerOps != (nir.OpSet{}) || t.NoFMA {
		return t.Lower | SingleOps
	}
	return t.Lower
}

// Asked returns the lowerings for what a pass builds. A target that lacks 64-bit integers refuses a
// kernel that has them, but the arithmetic on its addresses is not the kernel's doing.
func Asked(t *nir.Target) nir.Lowerings {
	if t.Lacks&nir.FeatureInt64 != 0 {
		return Stated(t) | nir.LowerInt64
	}
	return Stated(t)
}

// Pending returns those among some lowerings that have work to do in s.
func Pending(s *nir.Shader, t *nir.Target, among nir.Lowerings) (pending nir.Lowerings) {
	for _, f := range s.Funcs {
		for v := range f.Values() {
			if pending == among {
				return pending
			}
			pending |= among & loweringsOf(t, v)
		}
	}
	return pending
}

// loweringsOf returns the lowerings that would rewrite v.
func loweringsOf(t *nir.Target, v nir.Value) (l nir.Lowerings) {
	op := v.Op()
	switch {
	case computes(op):
		l = variantOf(v).Lowerings()
	case op == nir.Switch:
		l = nir.Variant{Op: nir.IEq, SrcBits: v.Src(0).Bits(), Bits: 1}.Lowerings()
	case derivedBuiltins[op] != nil || isWideRegister(v):
		l = nir.LowerWorkItems
	}
	if isQualifiedConversion(v) {
		l |= nir.LowerConversions
	}
	if isLoweredOp(t, v) {
		l |= SingleOps
	}
	if DataOf(v).Lanes() > narrowLanes && isSplitWhenWide(op) {
		l |= nir.LowerWideVectors
	}
	return l
}

// DataOf returns what v stores or, if it stores nothing, v itself.
func DataOf(v nir.Value) nir.Value {
	if i, ok := v.Op().StoredSrc(); ok {
		return v.Src(i)
	}
	return v
}

// MaxLanes returns the most lanes that the data of an op has once the target's lowerings have run.
func MaxLanes(t *nir.Target, op nir.Op) int {
	if t.Lower&nir.LowerWideVectors != 0 && isSplitWhenWide(op) {
		return narrowLanes
	}
	return nir.MaxLanes
}
