package scalar

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// An emitter builds one form of a function.
type emitter struct {
	*nir.Builder
	format
	*table

	accuracy    nir.Accuracy // of the device's ops in this format
	fused       bool         // the device has a fused multiply-add
	nativeLdexp bool
	finite      bool // no operand or result is NaN or infinite
	denormals   bool // denormal operands and results must be honored
	flushes     bool // the device takes denormals for zero, also in the middle of a computation
	truncates   bool // arithmetic rounds toward zero
	half        bool // the operands were halves, and the results will be
	relaxed     bool // the bound is that of Relaxed precision
	approximate bool // the bound is looser than a float's at Full precision
}

func newEmitter(b *nir.Builder, bits int, options Options, l leeway) *emitter {
	target := options.Target
	e := &emitter{Builder: b, format: doubleFormat, table: &doubleTable, fused: true}
	if bits != 64 {
		e.format = floatFormat
		e.table = &floatTable
		e.accuracy = target.Accuracy
		e.fused = !target.NoFMA
		e.half = bits == 16
		e.approximate = l != strict && (e.half || options.Precision != Full)
		e.relaxed = e.approximate && !e.half && options.Precision == Relaxed
	}
	if e.approximate && (l == ample || !e.relaxed) {
		e.table = &coarseTable
	}
	mode := options.Mode | target.FloatMode()
	e.flushes = mode.Flushes(e.width)
	e.truncates = mode.RoundsToZero(e.width)
	e.denormals = !e.flushes && !e.half && !e.approximate
	e.nativeLdexp = target.Math&nir.NativeLdexp != 0
	e.finite = options.Finite
	return e
}

// coarse reports whether a result needs only some 12 bits.
func (e *emitter) coarse() bool { return e.table == &coarseTable }

// trusts reports whether an op of the stated accuracy will do where a result that is not coarse
// allows it an error of limit ULP.
func (e *emitter) trusts(stated, limit uint8) bool {
	return stated != 0 && (stated <= limit || e.coarse())
}

func (e *emitter) num(x float64) nir.Value { return e.ImmFloat(e.width, x) }

func (e *emitter) inf() nir.Value { return e.num(math.Inf(1)) }

func (e *emitter) nan() nir.Value { return e.word(e.exponentMask() | e.implicitBit()>>1) }

func (e *emitter) plus(x nir.Value, c float64) nir.Value { return e.FAdd(x, e.num(c)) }

func (e *emitter) times(x nir.Value, c float64) nir.Value {
	if c == 1 {
		return x
	}
	return e.FMul(x, e.num(c))
}

func (e *emitter) square(x nir.Value) nir.Value { return e.FMul(x, x) }

func (e *emitter) below(x nir.Value, c float64) nir.Value { return e.FLt(x, e.num(c)) }

func (e *emitter) above(x nir.Value, c float64) nir.Value { return e.FLt(e.num(c), x) }

func (e *emitter) equals(x nir.Value, c float64) nir.Value { return e.FEq(x, e.num(c)) }

// isWhole also holds for the infinities.
func (e *emitter) isWhole(x nir.Value) nir.Value { return e.FEq(e.FTrunc(x), x) }

// atMost is the lesser of x and c. Unlike fmin, it keeps a NaN.
func (e *emitter) atMost(x nir.Value, c float64) nir.Value {
	if e.finite {
		return e.FMin(x, e.num(c))
	}
	return e.BCSel(e.above(x, c), e.num(c), x)
}

// atLeast is the greater of x and c. Unlike fmax, it keeps a NaN.
func (e *emitter) atLeast(x nir.Value, c float64) nir.Value {
	if e.finite {
		return e.FMax(x, e.num(c))
	}
	return e.BCSel(e.below(x, c), e.num(c), x)
}

// mad is x·y + z, rounded once or twice.
func (e *emitter) mad(x, y, z nir.Value) nir.Value {
	if e.fused {
		return e.FFma(x, y, z)
	}
	return e.FAdd(e.FMul(x, y), z)
}

// timesPlus is x·c + z, rounded once or twice.
func (e *emitter) timesPlus(x nir.Value, c float64, z nir.Value) nir.Value {
	if c == 1 {
		return e.FAdd(x, z)
	}
	return e.mad(x, e.num(c), z)
}

// timesConstant is x·c without the error of rounding c to the format.
func (e *emitter) timesConstant(x nir.Value, c constant) nir.Value {
	if e.coarse() || c.lo == 0 {
		return e.times(x, c.whole())
	}
	return e.timesPlus(x, c.hi, e.times(x, c.lo))
}

// quotient is x/y, for a y whose reciprocal is normal.
func (e *emitter) quotient(x, y nir.Value) nir.Value {
	if e.trusts(e.accuracy.Rcp, 0) {
		return e.FMul(x, e.FRcp(y))
	}
	return e.FDiv(x, y)
}

// reciprocal is 1/x to within 1 ULP, or coarsely.
func (e *emitter) reciprocal(x nir.Value) nir.Value {
	if e.trusts(e.accuracy.Rcp, 1) {
		return e.FRcp(x)
	}
	return e.FDiv(e.num(1), x)
}

// root is √x, for an x that is finite, and zero or far from the denormals.
func (e *emitter) root(x nir.Value) nir.Value {
	if e.trusts(e.accuracy.Rsq, 0) {
		return e.FMul(x, e.FRsq(e.plus(x, e.minNormal())))
	}
	return e.FSqrt(x)
}

// horner is p(x).
func (e *emitter) horner(p polynomial, x nir.Value) nir.Value {
	last := len(p) - 1
	sum := e.num(p[last])
	for _, c := range slices.Backward(p[:last]) {
		sum = e.mad(sum, x, e.num(c))
	}
	return sum
}

// onePlus is 1 + x·p(x).
func (e *emitter) onePlus(p polynomial, x nir.Value) nir.Value {
	return e.mad(e.horner(p, x), x, e.num(1))
}

// oddSeries is x + x³·p(x²), given the square. The leading term enters unrounded.
func (e *emitter) oddSeries(p polynomial, x, square nir.Value) nir.Value {
	return e.mad(e.FMul(e.horner(p, square), square), x, x)
}
