package openclc

import (
	"fmt"

	"github.com/spv2nir/spv2nir/nir"
)

// lowerFloatMode honours the shader's float mode, which OpenCL C has no way to ask for. Denormals
// are flushed by integer operations around each instruction. Rounding toward zero is refused.
func (p *program) lowerFloatMode(device Device) error {
	mode := p.FloatMode()
	if device.FlushesDenormals {
		mode &^= nir.Flush32
	}
	if mode == 0 {
		return nil
	}
	for _, f := range p.Funcs {
		for v := range f.Values() {
			if isRounded(v.Op()) && mode.RoundsToZero(v.Bits()) {
				return fmt.Errorf("%w: OpenCL C cannot have arithmetic that rounds toward zero, for %s in %q", nir.ErrUnsupported, v.Op(), f.Name)
			}
			flushAround(v, mode)
		}
	}
	return nil
}

func isRounded(op nir.Op) bool {
	switch op {
	case nir.FAdd, nir.FSub, nir.FMul, nir.FDiv, nir.FFma, nir.FSqrt, nir.Ldexp:
		return true
	}
	return false
}

// flushAround replaces v by a copy whose float sources and result are flushed.
func flushAround(v nir.Value, mode nir.FloatMode) {
	flushes := func(i int, x nir.Value) bool { return mode.Flushes(x.Bits()) && isComputedFloat(v, i) }
	for i, src := range v.Srcs() {
		if flushes(i, src) {
			v.SetSrc(i, flushed(nir.Before(v), src))
		}
	}
	if !flushes(theResult, v) {
		return
	}
	b := nir.Before(v)
	var srcs []nir.Value
	for _, src := range v.Srcs() {
		srcs = append(srcs, src)
	}
	if v.Op() == nir.Call {
		v.ReplaceWith(flushed(b, b.Call(v.Callee(), srcs...)))
	} else {
		v.ReplaceWith(flushed(b, b.Rebuild(v, v.Shape(), srcs...)))
	}
}

const theResult = -1

// isComputedFloat reports whether v computes with its i'th source as a float, or makes one as theResult.
func isComputedFloat(v nir.Value, i int) bool {
	switch op := v.Op(); {
	case op == nir.FNeg || op == nir.FAbs:
		return false
	case op.IsALU() && i == theResult:
		return op.ResultClass() == nir.ClassFloat
	case op.IsALU():
		return op != nir.Vec && op.SrcClass(i) == nir.ClassFloat
	case op == nir.Call:
		if _, ok := builtinOf(v.Callee()); !ok {
			return false
		}
		t := v.Callee().Result
		if i != theResult {
			t = v.Callee().Params[i].Type
		}
		return t.Scalar().Kind() == nir.KindFloat
	}
	return v.Reduction().ResultClass() == nir.ClassFloat
}

// flushed keeps only the sign of a float whose exponent is zero.
func flushed(b *nir.Builder, x nir.Value) nir.Value {
	bits := x.Bits()
	exponent := map[int]uint64{16: 0x1f << 10, 32: 0xff << 23, 64: 0x7ff << 52}[bits]
	isTiny := b.IEq(b.IAnd(x, b.Const(bits, exponent)), b.Imm(bits, 0))
	return b.BCSel(isTiny, b.IAnd(x, b.Const(bits, 1<<(bits-1))), x)
}
