package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The execution modes that say how denormals are treated and how results are rounded. A shader has
// one float mode, so the kernels that are translated together must agree on it.

// floatControls are what the execution modes of a kernel ask for, and what they rule out.
type floatControls struct{ asked, ruledOut nir.FloatMode }

// readFloatControls sets s.floats. It comes before the declarations, since constant operations respect it too.
func (s *scope) readFloatControls(entries []entryPoint) (err error) {
	var at int
	defer s.catch(&err, &at)
	target := s.options.Target.FloatMode()
	for i, e := range entries {
		at = e.offset
		own := s.floatControlsOf(e.fn)
		if clash := (own.asked | target) & own.ruledOut; clash != 0 {
			panic(unsupportedf("the kernel %q rules out the float mode %s, which it or the target asks for", e.name, clash))
		}
		if i > 0 && own.asked|target != s.floatMode() {
			panic(unsupportedf("the kernels %q and %q treat denormals or round differently (ask for one by name)", entries[0].name, e.name))
		}
		s.floats.asked |= own.asked
		s.floats.ruledOut |= own.ruledOut
	}
	return nil
}

func (s *scope) floatControlsOf(fn spirv.ID) (c floatControls) {
	for _, in := range s.notesOn(fn) {
		if in.Op() != spirv.OpExecutionMode {
			continue
		}
		switch mode := spirv.ExecutionModeInst(in); mode.Mode() {
		case spirv.ExecutionModeDenormFlushToZero:
			c.asked |= nir.Flush16 << widthIndex(mode.ModeParams()[0])
		case spirv.ExecutionModeDenormPreserve:
			c.ruledOut |= nir.Flush16 << widthIndex(mode.ModeParams()[0])
		case spirv.ExecutionModeRoundingModeRTZ:
			c.asked |= nir.RoundZero16 << widthIndex(mode.ModeParams()[0])
		case spirv.ExecutionModeRoundingModeRTE:
			c.ruledOut |= nir.RoundZero16 << widthIndex(mode.ModeParams()[0])
		}
	}
	return c
}

// widthIndex returns 0 for half, 1 for float and 2 for double.
func widthIndex(bits uint32) uint32 {
	if bits != 16 && bits != 32 && bits != 64 {
		panic(invalidf("no float has %d bits", bits))
	}
	return bits / 32
}

// floatMode returns the mode that the shader computes in.
func (s *scope) floatMode() nir.FloatMode { return s.floats.asked | s.options.Target.FloatMode() }

// flushedResult returns the float v, or zero if it is a denormal that the kernel asks to be flushed.
// Arithmetic does that by itself; ops that only move or change bits do not.
func (t *translator) flushedResult(v nir.Value) nir.Value {
	op := v.Op()
	isArithmetic := op.IsALU() && op.ResultClass() == nir.ClassFloat && op != nir.FNeg && op != nir.FAbs
	if isArithmetic || !t.floats.asked.Flushes(v.Bits()) {
		return v
	}
	t.b.Flags = nir.Exact
	return t.b.FMul(v, t.b.ImmFloat(v.Bits(), 1))
}

// flushExtInst applies flushedResult to what an extended instruction has computed, however it was expanded.
func (t *translator) flushExtInst(in spirv.ExtInst) {
	if t.floats.asked == 0 {
		return
	}
	computes := false
	switch t.setOf(in) {
	case setGLSL:
		computes = spirv.GLSLOp(in.Instruction()) != spirv.GLSLOpPackDouble2x32
	case setOpenCL:
		computes = spirv.CLOp(in.Instruction()) <= spirv.CLOpFastNormalize // the rest move bits, or work on integers
	}
	if result := t.local(in.Result()); computes && result != nil && result.typ.scalar().kind == typeFloat {
		result.Value = t.flushedResult(result.Value)
	}
}

// flushesUnpackedHalves reports whether UnpackHalf2x16 gives zero for a denormal half. The instruction
// works on halves and floats, so either's mode asks for that, unless denormal halves are to be preserved.
func (s *scope) flushesUnpackedHalves() bool {
	return s.floats.asked&(nir.Flush16|nir.Flush32) != 0 && !s.floats.ruledOut.Flushes(16)
}

// roundConversions gives the kernel's rounding mode to the conversions of f that have none of their own.
func (s *scope) roundConversions(f *nir.Func) {
	if s.floats.asked&(nir.RoundZero16|nir.RoundZero32|nir.RoundZero64) == 0 {
		return
	}
	for v := range f.Values() {
		rounds := v.Op() == nir.I2F || v.Op() == nir.U2F || v.Op() == nir.F2F && v.Bits() < v.Src(0).Bits()
		if rounds && v.Flags().Rounding() == 0 && s.floats.asked.RoundsToZero(v.Bits()) {
			v.SetFlags(v.Flags() | nir.RoundZero)
		}
	}
}

// checkRounding refuses a rounding mode on arithmetic, which in NIR always rounds as the shader does.
func (t *translator) checkRounding(mode spirv.FPRoundingMode) {
	typ := t.resultType().scalar()
	isConversion := spirv.OpConvertFToU <= t.in.Op() && t.in.Op() <= spirv.OpBitcast
	if isConversion || typ.kind != typeFloat {
		return
	}
	usual := spirv.FPRoundingModeRTE
	if t.floats.asked.RoundsToZero(typ.bits()) {
		usual = spirv.FPRoundingModeRTZ
	}
	if mode != usual {
		panic(unsupportedf("only a conversion can have the rounding mode %s of its own", mode))
	}
}
