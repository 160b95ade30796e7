package opt

import (
	"math/bits"

	"github.com/spv2nir/spv2nir/nir"
)

// The rules for integers and truth values. What they build has no wrap flags.

// gatherConstants rewrites (x op a) op b as x op (a op b), for an associative op.
func (s *simplifier) gatherConstants(v nir.Value) nir.Value {
	op, x, b := v.Op(), v.Src(0), v.Src(1)
	if b.Op() == nir.Const && x.Op() == op && x.Src(1).Op() == nir.Const && x.Src(0).Op() != nir.Const {
		return s.ALU(op, x.Src(0), s.ALU(op, x.Src(1), b))
	}
	return keep
}

// powerOfTwo returns n if every lane of x is 1 << n.
func powerOfTwo(x nir.Value) (n int, ok bool) {
	c, ok := x.Uint()
	return bits.TrailingZeros64(c), ok && bits.OnesCount64(c) == 1
}

func simplifyAdd(s *simplifier, v nir.Value) nir.Value {
	switch x, y := v.Src(0), v.Src(1); {
	case isInt(y, 0):
		return x
	case y.Op() == nir.INeg:
		return s.ISub(x, y.Src(0))
	}
	return s.gatherConstants(v)
}

func simplifySub(s *simplifier, v nir.Value) nir.Value {
	x, y := v.Src(0), v.Src(1)
	if c, ok := y.Uint(); ok {
		return s.IAdd(x, s.Const(v.Bits(), -c))
	}
	switch {
	case x == y:
		return s.like(v, 0)
	case isInt(x, 0):
		return s.INeg(y)
	case x.Op() == nir.IAdd && x.Src(1) == y:
		return x.Src(0)
	case x.Op() == nir.IAdd && x.Src(0) == y:
		return x.Src(1)
	}
	return keep
}

func simplifyMul(s *simplifier, v nir.Value) nir.Value {
	x, y := v.Src(0), v.Src(1)
	if n, ok := powerOfTwo(y); ok {
		return s.IShl(x, s.Imm32(n))
	}
	switch {
	case isInt(y, 0):
		return y
	case isInt(y, -1):
		return s.INeg(x)
	}
	return s.gatherConstants(v)
}

func simplifyIDiv(_ *simplifier, v nir.Value) nir.Value {
	if isInt(v.Src(1), 1) {
		return v.Src(0)
	}
	return keep
}

func simplifyUDiv(s *simplifier, v nir.Value) nir.Value {
	if n, ok := powerOfTwo(v.Src(1)); ok {
		return s.UShr(v.Src(0), s.Imm32(n))
	}
	return keep
}

func simplifyUMod(s *simplifier, v nir.Value) nir.Value {
	if n, ok := powerOfTwo(v.Src(1)); ok {
		return s.IAnd(v.Src(0), s.Const(v.Bits(), 1<<n-1))
	}
	return keep
}

// opposites pairs the comparisons that always disagree. For floats, < and >= are not such a pair: NaN fails both.
var opposites = [nir.MaxOps]nir.Op{
	nir.IEq: nir.INe, nir.INe: nir.IEq, nir.FEq: nir.FNeU, nir.FNeU: nir.FEq,
	nir.ILt: nir.IGe, nir.IGe: nir.ILt, nir.ULt: nir.UGe, nir.UGe: nir.ULt,
}

func simplifyNot(s *simplifier, v nir.Value) nir.Value {
	if x := v.Src(0); opposites[x.Op()] != 0 {
		s.Flags = x.Flags()
		return s.ALU(opposites[x.Op()], x.Src(0), x.Src(1))
	}
	return undoesItself(s, v)
}

func simplifyAnd(s *simplifier, v nir.Value) nir.Value {
	x, y := v.Src(0), v.Src(1)
	if mask, ok := y.Uint(); ok && possibleBits(x)&^mask == 0 || x == y {
		return x
	}
	if isInt(y, 0) {
		return y
	}
	return s.gatherConstants(v)
}

// possibleBits returns a mask with at least the bits that some lane of x may have set.
func possibleBits(x nir.Value) uint64 {
	all := uint64(1)<<x.Bits() - 1
	switch x.Op() {
	case nir.B2I:
		return 1
	case nir.U2U:
		return all & (1<<x.Src(0).Bits() - 1)
	case nir.UShr:
		if n, ok := shiftCount(x); ok {
			return all >> n
		}
	}
	return all
}

func simplifyOr(s *simplifier, v nir.Value) nir.Value {
	switch x, y := v.Src(0), v.Src(1); {
	case isInt(y, 0) || x == y:
		return x
	case isInt(y, -1):
		return y
	}
	return s.gatherConstants(v)
}

func simplifyXor(s *simplifier, v nir.Value) nir.Value {
	switch x, y := v.Src(0), v.Src(1); {
	case isInt(y, 0):
		return x
	case isInt(y, -1):
		return s.INot(x)
	case x == y:
		return s.like(v, 0)
	}
	return s.gatherConstants(v)
}

// shiftCount returns how far every lane of a shift or rotation moves, if that is a constant.
func shiftCount(shift nir.Value) (n int, ok bool) {
	count, ok := shift.Src(1).Uint()
	return int(count) & (shift.Bits() - 1), ok
}

func simplifyShift(s *simplifier, v nir.Value) nir.Value {
	x, count := v.Src(0), v.Src(1)
	n, constant := shiftCount(v)
	if constant && n == 0 || isInt(x, 0) {
		return x
	}
	if constant && x.Op() == v.Op() {
		if first, ok := shiftCount(x); ok && first+n < v.Bits() {
			return s.ALU(v.Op(), x.Src(0), s.Imm32(first+n))
		}
	}
	if count.Op() == nir.IAnd { // C compilers mask the count, as the op does anyway
		if mask, ok := count.Src(1).Uint(); ok && ^mask&uint64(v.Bits()-1) == 0 {
			return s.ALU(v.Op(), x, count.Src(0))
		}
	}
	return keep
}

// truthOf sees in x a choice between two constants.
func truthOf(x nir.Value) (cond nir.Value, ifTrue, ifFalse uint64, ok bool) {
	switch {
	case x.Bits() == 1:
		return x, 1, 0, true
	case x.Op() == nir.B2I:
		return x.Src(0), 1, 0, true
	case x.Op() == nir.BCSel:
		ifTrue, trueOK := x.Src(1).Uint()
		ifFalse, falseOK := x.Src(2).Uint()
		return x.Src(0), ifTrue, ifFalse, trueOK && falseOK
	}
	return keep, 0, 0, false
}

// decide returns the truth value that is ifTrue where cond holds, and ifFalse elsewhere.
func (s *simplifier) decide(cond nir.Value, ifTrue, ifFalse bool) nir.Value {
	switch {
	case ifTrue == ifFalse:
		return s.ImmBool(ifTrue).Splat(cond.Lanes())
	case ifTrue:
		return cond
	}
	return s.INot(cond)
}

func simplifyEquality(s *simplifier, v nir.Value) nir.Value {
	x, y, equal := v.Src(0), v.Src(1), v.Op() == nir.IEq
	if x == y {
		return s.decide(v, equal, equal)
	}
	if c, ok := y.Uint(); ok {
		if cond, ifTrue, ifFalse, ok := truthOf(x); ok {
			return s.decide(cond, (ifTrue == c) == equal, (ifFalse == c) == equal)
		}
	}
	return keep
}

func simplifyOrder(s *simplifier, v nir.Value) nir.Value {
	op, x, y := v.Op(), v.Src(0), v.Src(1)
	less, signed := op == nir.ILt || op == nir.ULt, op == nir.ILt || op == nir.IGe
	if x == y || !signed && isInt(y, 0) {
		return s.decide(v, !less, !less)
	}
	if cond, ifTrue, ifFalse, ok := truthOf(x); ok && signed && isInt(y, 0) { // OpenCL's test of a vector mask
		sign := uint64(1) << (x.Bits() - 1)
		return s.decide(cond, (ifTrue >= sign) == less, (ifFalse >= sign) == less)
	}
	return keep
}

// simplifyResize joins two changes of size that do not saturate.
func simplifyResize(s *simplifier, v nir.Value) nir.Value {
	x := v.Src(0)
	if x.Bits() == v.Bits() {
		return x
	}
	if x.Op() == nir.B2I {
		return s.B2I(x.Src(0), v.Bits())
	}
	if x.Op() != nir.I2I && x.Op() != nir.U2U || (v.Flags()|x.Flags())&nir.Saturate != 0 {
		return keep
	}
	widened := x.Src(0).Bits() < x.Bits()
	if v.Bits() < x.Bits() || widened && (x.Op() == nir.U2U || v.Op() == nir.I2I) {
		return s.Convert(x.Op(), x.Src(0), v.Bits(), 0)
	}
	return keep
}

func simplifyPack(_ *simplifier, v nir.Value) nir.Value {
	low, high := v.Src(0), v.Src(1)
	if low.Op() == nir.Unpack64Low && high.Op() == nir.Unpack64High && low.Src(0) == high.Src(0) {
		return low.Src(0)
	}
	return keep
}

func simplifyUnpack(_ *simplifier, v nir.Value) nir.Value {
	switch x := v.Src(0); {
	case x.Op() != nir.Pack64:
		return keep
	case v.Op() == nir.Unpack64Low:
		return x.Src(0)
	default:
		return x.Src(1)
	}
}
