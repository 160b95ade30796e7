package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Int64 computes 64-bit integers as two 32-bit halves, without adding control flow. Apart
// from arithmetic on doubles, 64-bit values are then only moved, loaded, stored, packed and unpacked.
func Int64(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) {
		r.switches(func(bits int) bool { return bits == 64 }, numberCases)
		r.each(func(v nir.Value) bool { return isQualifiedConversion(v) && isInt64Arithmetic(v) }, plainConversion)
		r.each(func(v nir.Value) bool { return isFused(v) && isInt64Arithmetic(v) }, splitFused)
		r.each(isInt64Arithmetic, func(b *nir.Builder, v nir.Value) nir.Value { return onHalves(b, v, j.Shader.FloatMode()) })
	})
}

func isInt64Arithmetic(v nir.Value) bool {
	op := v.Op()
	return computes(op) && op != nir.Pack64 && op != nir.Unpack64Low && op != nir.Unpack64High && hasIntegersOf(v, 64)
}

// numberCases numbers the cases from 1, and returns the number of the one that equals x, or 0.
func numberCases(b *nir.Builder, x nir.Value, cases []nir.Case) nir.Value {
	number := b.Imm32(0)
	for i, c := range cases {
		number, cases[i].Value = b.BCSel(b.IEq(x, b.Const(64, c.Value)), b.Imm32(i+1), number), uint64(i+1)
	}
	return number
}

func onHalves(b *nir.Builder, v nir.Value, mode nir.FloatMode) nir.Value {
	l, op := longs{b}, v.Op()
	switch rule := longRules[op]; {
	case op.IsConversion():
		return l.convert(op, v.Src(0), v.Bits(), mode)
	case op == nir.BCSel:
		return l.pack(l.choose(v.Src(0), l.unpack(v.Src(1)), l.unpack(v.Src(2))))
	case rule.unary != nil:
		return l.pack(rule.unary(l, l.unpack(v.Src(0))))
	case rule.binary != nil:
		return l.pack(rule.binary(l, l.unpack(v.Src(0)), l.unpack(v.Src(1))))
	case rule.shift != nil:
		return l.pack(rule.shift(l, l.unpack(v.Src(0)), v.Src(1)))
	case rule.test != nil:
		return rule.test(l, l.unpack(v.Src(0)), l.unpack(v.Src(1)))
	}
	var operands [3]long
	for i, src := range v.Srcs() {
		operands[i] = l.unpack(src)
	}
	return l.pack(l.bitwise(op, operands[:v.NumSrcs()]...))
}

// A longRule has one function set, or none for an op that works bit by bit.
type longRule struct {
	unary  func(l longs, x long) long
	binary func(l longs, x, y long) long
	shift  func(l longs, x long, count nir.Value) long
	test   func(l longs, x, y long) nir.Value
}

var longRules = [nir.MaxOps]longRule{
	nir.INeg:            {unary: longs.neg},
	nir.IAbs:            {unary: longs.abs},
	nir.BitCount:        {unary: longs.bitCount},
	nir.UClz:            {unary: longs.leadingZeros},
	nir.UCtz:            {unary: longs.trailingZeros},
	nir.BitfieldReverse: {unary: longs.reverse},

	nir.IAdd:       {binary: longs.add},
	nir.ISub:       {binary: longs.sub},
	nir.IMul:       {binary: longs.mul},
	nir.IMulHigh:   {binary: longs.iMulHigh},
	nir.UMulHigh:   {binary: longs.uMulHigh},
	nir.IDiv:       {binary: longs.iDiv},
	nir.UDiv:       {binary: longs.uDiv},
	nir.IRem:       {binary: longs.iRem},
	nir.IMod:       {binary: longs.iMod},
	nir.UMod:       {binary: longs.uMod},
	nir.IMin:       {binary: func(l longs, x, y long) long { return l.choose(l.iLt(x, y), x, y) }},
	nir.IMax:       {binary: func(l longs, x, y long) long { return l.choose(l.iLt(x, y), y, x) }},
	nir.UMin:       {binary: func(l longs, x, y long) long { return l.choose(l.uLt(x, y), x, y) }},
	nir.UMax:       {binary: func(l longs, x, y long) long { return l.choose(l.uLt(x, y), y, x) }},
	nir.IAddSat:    {binary: longs.iAddSat},
	nir.ISubSat:    {binary: longs.iSubSat},
	nir.UAddSat:    {binary: longs.uAddSat},
	nir.USubSat:    {binary: func(l longs, x, y long) long { return l.choose(l.uLt(x, y), l.imm(0), l.sub(x, y)) }},
	nir.IHAdd:      {binary: func(l longs, x, y long) long { return l.meanDown(nir.IShr, x, y) }},
	nir.UHAdd:      {binary: func(l longs, x, y long) long { return l.meanDown(nir.UShr, x, y) }},
	nir.IRHAdd:     {binary: func(l longs, x, y long) long { return l.meanUp(nir.IShr, x, y) }},
	nir.URHAdd:     {binary: func(l longs, x, y long) long { return l.meanUp(nir.UShr, x, y) }},
	nir.UAbsISub:   {binary: func(l longs, x, y long) long { return l.negIf(l.iLt(x, y), l.sub(x, y)) }},
	nir.UAbsUSub:   {binary: func(l longs, x, y long) long { return l.negIf(l.uLt(x, y), l.sub(x, y)) }},
	nir.UAddCarry:  {binary: func(l longs, x, y long) long { return l.truth(l.uLt(l.add(x, y), x)) }},
	nir.USubBorrow: {binary: func(l longs, x, y long) long { return l.truth(l.uLt(x, y)) }},

	nir.IShl: {shift: longs.shiftLeft},
	nir.IShr: {shift: func(l longs, x long, n nir.Value) long { return l.shiftRight(nir.IShr, x, n) }},
	nir.UShr: {shift: func(l longs, x long, n nir.Value) long { return l.shiftRight(nir.UShr, x, n) }},
	nir.URol: {shift: longs.rotate},

	nir.IEq: {test: longs.eq},
	nir.INe: {test: longs.ne},
	nir.ILt: {test: longs.iLt},
	nir.ULt: {test: longs.uLt},
	nir.IGe: {test: func(l longs, x, y long) nir.Value { return l.INot(l.iLt(x, y)) }},
	nir.UGe: {test: func(l longs, x, y long) nir.Value { return l.INot(l.uLt(x, y)) }},
}

// convert takes a conversion that neither saturates nor has a rounding mode.
func (l longs) convert(op nir.Op, x nir.Value, bits int, mode nir.FloatMode) nir.Value {
	switch {
	case op == nir.B2I:
		return l.pack(l.truth(x))
	case op.SrcClass(0) == nir.ClassFloat:
		return l.pack(l.fromFloat(l.F2F(x, max(32, x.Bits())), givesSigned(op)))
	case op.ResultClass() == nir.ClassFloat && bits == 64 && mode.RoundsToZero(64):
		return l.toNearestDouble(l.unpack(x), readsSigned(op))
	case op.ResultClass() == nir.ClassFloat && bits == 64:
		return l.toDouble(op, l.unpack(x))
	case op.ResultClass() == nir.ClassFloat: // an integer that a float cannot hold is far beyond the halves
		return l.F2F(l.toFloat(l.unpack(x), readsSigned(op)), bits)
	case bits < 64:
		return l.U2U(l.unpack(x).low, bits)
	case x.Bits() == 64:
		return x
	case readsSigned(op):
		low := l.I2I(x, 32)
		return l.Pack64(low, l.signOf(low))
	}
	return l.pack(l.extend(l.U2U(x, 32)))
}

// fromFloat splits the magnitude of x in floating point, where every step is exact.
func (l longs) fromFloat(x nir.Value, signed bool) long {
	magnitude := x
	if signed {
		magnitude = l.FAbs(x)
	}
	high := l.FTrunc(l.FMul(magnitude, l.ImmFloat(x.Bits(), 0x1p-32)))
	low := l.FSub(magnitude, l.FMul(high, l.ImmFloat(x.Bits(), 0x1p32)))
	result := long{l.F2U(low, 32), l.F2U(high, 32)}
	if signed {
		return l.negIf(l.FLt(x, l.ImmFloat(x.Bits(), 0)), result)
	}
	return result
}

// toDouble rounds once, in the addition.
func (l longs) toDouble(op nir.Op, x long) nir.Value {
	return l.FAdd(l.FMul(l.Convert(op, x.high, 64, 0), l.ImmFloat(64, 0x1p32)), l.U2F(x.low, 64))
}

// toNearestDouble rounds in integers, so that each addition is exact and the float mode has no say.
func (l longs) toNearestDouble(x long, signed bool) nir.Value {
	const mostExcess = 64 - 53
	magnitude, one := x, l.Imm32(1)
	if signed {
		magnitude = l.abs(x)
	}
	excess := l.USubSat(l.Imm32(mostExcess), l.UClz(magnitude.high))
	lastPlace := l.IShl(one, excess)
	dropped := l.IAnd(magnitude.low, l.ISub(lastPlace, one))
	isOdd := l.IAnd(l.UShr(magnitude.low, excess), one)
	goesUp := l.ULt(lastPlace, l.IAdd(l.IAdd(dropped, dropped), isOdd))
	kept := l.toDouble(nir.U2F, long{l.ISub(magnitude.low, dropped), magnitude.high})
	result := l.FAdd(kept, l.U2F(l.BCSel(goesUp, lastPlace, l.Imm32(0)), 64))
	if signed {
		return l.BCSel(l.isNegative(x), l.FNeg(result), result)
	}
	return result
}

// toFloat converts the leading 32 bits, the last of them set if any that follow are.
func (l longs) toFloat(x long, signed bool) nir.Value {
	magnitude := x
	if signed {
		magnitude = l.abs(x)
	}
	zeros := l.UClz(magnitude.high)
	top := l.shiftLeft(magnitude, zeros)
	leading := l.IOr(top.high, l.UMin(top.low, l.Imm32(1)))
	result := l.FMul(l.U2F(leading, 32), floatPower(l.Builder, l.ISub(l.Imm32(32), zeros), 32))
	if signed {
		return l.BCSel(l.isNegative(x), l.FNeg(result), result)
	}
	return result
}
