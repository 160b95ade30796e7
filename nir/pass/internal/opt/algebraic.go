package opt

import "github.com/spv2nir/spv2nir/nir"

// A rule returns something simpler that computes what v does, or keep. No rule undoes another's work.
// It finds a constant source of a commutative op in second place.
type rule func(s *simplifier, v nir.Value) nir.Value

var rules = [nir.MaxOps]rule{
	nir.BCSel: simplifySelect,

	nir.IAdd: simplifyAdd,
	nir.ISub: simplifySub,
	nir.IMul: simplifyMul,
	nir.IDiv: simplifyIDiv,
	nir.UDiv: simplifyUDiv,
	nir.UMod: simplifyUMod,
	nir.INeg: undoesItself,
	nir.IMin: ofEqualSources,
	nir.IMax: ofEqualSources,
	nir.UMin: ofEqualSources,
	nir.UMax: ofEqualSources,

	nir.INot: simplifyNot,
	nir.IAnd: simplifyAnd,
	nir.IOr:  simplifyOr,
	nir.IXor: simplifyXor,
	nir.IShl: simplifyShift,
	nir.IShr: simplifyShift,
	nir.UShr: simplifyShift,
	nir.URol: simplifyShift,

	nir.IEq: simplifyEquality,
	nir.INe: simplifyEquality,
	nir.ILt: simplifyOrder,
	nir.IGe: simplifyOrder,
	nir.ULt: simplifyOrder,
	nir.UGe: simplifyOrder,

	nir.I2I:          simplifyResize,
	nir.U2U:          simplifyResize,
	nir.Pack64:       simplifyPack,
	nir.Unpack64Low:  simplifyUnpack,
	nir.Unpack64High: simplifyUnpack,

	nir.FNeg: undoesItself,
	nir.FAbs: simplifyFAbs,
	nir.FAdd: simplifyFAdd,
	nir.FSub: simplifyFSub,
	nir.FMul: simplifyFMul,
	nir.FDiv: simplifyFDiv,
	nir.FFma: simplifyFFma,
	nir.F2F:  simplifyF2F,
}

func (s *simplifier) algebraic(v nir.Value) nir.Value {
	op := v.Op()
	if op.IsCommutative() {
		if x, y := v.Src(0), v.Src(1); x.Op() == nir.Const && y.Op() != nir.Const {
			s.setSrc(v, 0, y)
			s.setSrc(v, 1, x)
		}
	}
	if rule := rules[op]; rule != nil {
		return rule(s, v)
	}
	return keep
}

// isInt reports whether every lane of x is the constant n, sign-extended.
func isInt(x nir.Value, n int64) bool {
	have, ok := x.Int()
	return ok && have == n
}

// like returns a constant of v's shape with the given bits in every lane.
func (s *simplifier) like(v nir.Value, bits uint64) nir.Value {
	return s.Const(v.Bits(), bits).Splat(v.Lanes())
}

func undoesItself(_ *simplifier, v nir.Value) nir.Value {
	if x := v.Src(0); x.Op() == v.Op() {
		return x.Src(0)
	}
	return keep
}

func ofEqualSources(_ *simplifier, v nir.Value) nir.Value {
	if v.Src(0) == v.Src(1) {
		return v.Src(0)
	}
	return keep
}

func simplifySelect(s *simplifier, v nir.Value) nir.Value {
	cond, x, y := v.Src(0), v.Src(1), v.Src(2)
	switch {
	case isInt(cond, 0) || x == y || x.Op() == nir.Undef:
		return y
	case isInt(cond, -1) || y.Op() == nir.Undef:
		return x
	case cond.Op() == nir.INot:
		return s.BCSel(cond.Src(0), y, x)
	case x.Op() == nir.BCSel && x.Src(0) == cond:
		return s.BCSel(cond, x.Src(1), y)
	case y.Op() == nir.BCSel && y.Src(0) == cond:
		return s.BCSel(cond, x, y.Src(2))
	case v.Bits() == 1:
		return s.selectTruth(cond, x, y)
	case isInt(x, 1) && isInt(y, 0):
		return s.B2I(cond, v.Bits())
	}
	return keep
}

func (s *simplifier) selectTruth(cond, x, y nir.Value) nir.Value {
	switch {
	case isInt(x, -1) || x == cond:
		return s.IOr(cond, y)
	case isInt(y, 0) || y == cond:
		return s.IAnd(cond, x)
	case isInt(x, 0) && isInt(y, -1):
		return s.INot(cond)
	}
	return keep
}

// dropNegation swaps the targets of a branch on a negation.
func (s *simplifier) dropNegation(branch nir.Value) {
	cond, b := branch.Src(0), branch.Block()
	if cond.Op() != nir.INot || cond.Src(0).IsSwizzled() || b.Func().Tree() != nil {
		return
	}
	then, otherwise := b.Succ(0), b.Succ(1)
	s.setSrc(branch, 0, cond.Src(0))
	b.SetSucc(0, otherwise)
	b.SetSucc(1, then)
}
