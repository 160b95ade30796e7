package pass_test

import (
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

func opSet(ops ...nir.Op) (set nir.OpSet) {
	for _, op := range ops {
		set = set.With(op)
	}
	return set
}

// leanOps is all that a target can lower at once if it keeps these few.
func leanOps(kept ...nir.Op) (set nir.OpSet) {
	kept = append(kept, nir.BCSel, nir.IAdd, nir.IMul, nir.IAnd, nir.IOr, nir.IShl, nir.UShr, nir.ULt, nir.FAdd, nir.FMul, nir.I2F, nir.F2I)
	for op := range nir.Ops() {
		if !op.IsPrimitive() && !slices.Contains(kept, op) {
			set = set.With(op)
		}
	}
	return set
}

// libraryOps are lowered to functions of the math library, which have control flow and an error in ULP.
var libraryOps = map[nir.Op]uint64{nir.FRem: 0, nir.FMod: 0, nir.FSin: 4, nir.FCos: 4, nir.FExp2: 3, nir.FLog2: 3, nir.FPow: 16}

var floatModes = []nir.FloatMode{0, nir.Flush16 | nir.Flush32 | nir.Flush64, nir.RoundZero16 | nir.RoundZero32 | nir.RoundZero64}

func loweredFor(t *testing.T, target nir.Target, mode nir.FloatMode, f *nir.Func) *nir.Func {
	t.Helper()
	s := &nir.Shader{PointerBits: 64, Funcs: []*nir.Func{f.Clone()}}
	s.SetFloatMode(mode)
	if err := pass.Run(t.Context(), s, pass.Options{Target: target}, "lower-ops"); err != nil {
		t.Fatal(err)
	}
	for v := range s.Funcs[0].Values() {
		if v.Op().IsALU() && target.LowerOps.Has(v.Op(), max(v.Src(0).Bits(), v.Bits())) {
			t.Fatalf("%v is left in\n%s", v.Op(), s)
		}
	}
	return s.Funcs[0]
}

// TestLoweredOps compares each op with what a target that lacks it makes of it, in each float mode.
// The targets lack different ops besides, so that each recipe is chosen by one of them.
func TestLoweredOps(t *testing.T) {
	lean := []nir.Target{
		{LowerOps: leanOps(nir.IXor, nir.FGe)},
		{LowerOps: leanOps(nir.INot, nir.FLt, nir.FEq, nir.UClz, nir.FFloor), Lower: everyLowering},
		{LowerOps: opSet(nir.FAdd, nir.FSub, nir.INot, nir.IXor, nir.ULt, nir.UGe, nir.IEq, nir.INe)},
	}
	r := rand.New(rand.NewPCG(5, 6))
	for _, mode := range floatModes {
		for c := range aluCases() {
			c.checkLoweredFor(t, r, nir.Target{LowerOps: opSet(c.op)}, mode)
		}
		for _, target := range lean {
			for c := range aluCases() {
				c.checkLoweredFor(t, r, target, mode)
			}
		}
	}
}

func (c aluCase) checkLoweredFor(t *testing.T, r *rand.Rand, target nir.Target, mode nir.FloatMode) {
	t.Helper()
	_, isFromLibrary := libraryOps[c.op]
	hasFloats := c.op.SrcClass(0) == nir.ClassFloat || c.op.ResultClass() == nir.ClassFloat
	isApproximate := c.op == nir.FRcp || c.op == nir.FRsq
	original := c.build()
	switch {
	case original == nil || c.op.IsPrimitive() || isFromLibrary || !target.LowerOps.Has(c.op, max(c.from, c.to)):
		return
	case mode != 0 && (!hasFloats || c.flags != 0):
		return
	case isApproximate && mode.RoundsToZero(c.to): // the division in them rounds otherwise than they do
		return
	}
	lowered := loweredFor(t, target, mode, original)
	for range *operandRounds {
		if err := c.compare(original, lowered, c.operands(r, original), mode); err != nil {
			t.Errorf("%s %s from %d to %d bits: %v", c.op, c.flags, c.from, c.to, err)
		}
	}
}

// TestLoweredFMACancels has addends that are near the negated product, which random ones never are.
func TestLoweredFMACancels(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, bits := range []int{16, 32, 64} {
		c := aluCase{nir.FFma, 0, bits, bits}
		for _, mode := range floatModes {
			operands := c.operands(r, c.build())
			for i, product := range evaluate(aluCase{nir.FMul, 0, bits, bits}.build(), operands, mode) {
				operands[2][i] = (product ^ 1<<(bits-1) + r.Uint64N(5) - 2) & (1<<bits - 1)
			}
			if err := c.compare(c.build(), loweredFor(t, nir.Target{LowerOps: opSet(nir.FFma)}, mode, c.build()), operands, mode); err != nil {
				t.Errorf("at %d bits: %v", bits, err)
			}
		}
	}
}

func TestLoweredLogicOnBools(t *testing.T) {
	truths := [][]uint64{{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 1, 1, 1, 1}}
	logic := []nir.Op{nir.INot, nir.IAnd, nir.IOr, nir.IXor, nir.IEq, nir.INe}
	var bySelects nir.OpSet
	for _, op := range logic {
		bySelects = bySelects.With(op, 1)
	}
	for _, op := range append(logic, nir.BCSel) {
		c := aluCase{op, 0, 1, 1}
		for _, set := range []nir.OpSet{opSet(op), bySelects} {
			if err := c.compare(c.build(), loweredFor(t, nir.Target{LowerOps: set}, 0, c.build()), truths, 0); err != nil {
				t.Errorf("%v: %v", op, err)
			}
		}
	}
}

// TestOpsFromTheLibrary runs a structured kernel on vectors, as these lowerings add control flow.
func TestOpsFromTheLibrary(t *testing.T) {
	for op, ulps := range libraryOps {
		build := func() *nir.Shader {
			k := newTestKernel(1)
			for i := range 4 {
				pair := nir.VectorType(nir.IntType(16), 2)
				operand := func(n int) nir.Value {
					return k.FMul(k.U2F(k.Load(k.at(k.in, 8*i+4*n, pair)), 32), k.ImmFloat(32, 0x1p-12))
				}
				result := k.ALU(op, []nir.Value{operand(0), k.FSub(operand(1), k.ImmFloat(32, 5))}[:op.NumSrcs()]...)
				k.Store(k.at(k.out, 8*i, nir.VectorType(nir.FloatType(32), 2)), k.BCSel(k.FNeU(result, result), k.Imm32(-1), result))
			}
			return k.finish()
		}
		s := build()
		o := pass.Options{Target: nir.Target{LowerOps: opSet(op, nir.FRem, nir.IEq)}, Validate: true}
		if err := pass.Run(t.Context(), s, o, "structurize", "lower-ops"); err != nil || strings.Contains(s.String(), " "+op.String()+" ") {
			t.Fatalf("%v is not lowered (%v)", op, err)
		}
		got, want := wordsIn(outputOf(t, s)), wordsIn(outputOf(t, build()))
		for i := range want {
			if distance := max(got[i], want[i]) - min(got[i], want[i]); uint64(distance) > ulps {
				t.Errorf("%v gives %v, not %v", op, math.Float32frombits(got[i]), math.Float32frombits(want[i]))
			}
		}
	}
}

func wordsIn(data []byte) (words []uint32) {
	for word := range slices.Chunk(data, 4) {
		words = append(words, binary.LittleEndian.Uint32(word))
	}
	return words
}

func TestApproximateDivisionUsesTheReciprocal(t *testing.T) {
	for _, op := range []nir.Op{nir.FDiv, nir.FSqrt} {
		f := aluCase{op, 0, 32, 32}.build()
		f.Entry().Terminator().Src(0).SetFlags(nir.Approx)
		lowered := loweredFor(t, nir.Target{LowerOps: opSet(op)}, nir.Flush32, f)
		operands := [][]uint64{{0x40400000, 0x7f000000, 0, 0x3f000000}, {0x3fc00000, 0x7f400000, 0x3f800000, 0}}
		got, want := evaluate(lowered, operands, nir.Flush32), evaluate(f, operands, nir.Flush32)
		for i := range want {
			if got[i]-want[i]+2 > 4 || !strings.Contains(lowered.String(), "frcp") {
				t.Errorf("%v gives %#x, not %#x, as\n%s", op, got[i], want[i], lowered)
			}
		}
	}
}

func TestTargetsThatCannotBe(t *testing.T) {
	for want, set := range map[string]nir.OpSet{
		"lowers u2u, which only moves bits":       opSet(nir.U2U),
		"lowers mov":                              opSet(nir.Mov),
		"iadd.32 needs isub.32, which needs iadd": opSet(nir.IAdd, nir.ISub),
		"u2f.32 needs i2f.32, which needs u2f.32": opSet(nir.I2F, nir.U2F),
		"fmul.32 needs ffma.32":                   opSet(nir.FMul, nir.FFma),
	} {
		target := nir.Target{LowerOps: set}
		for _, err := range []error{pass.CheckTarget(target), pass.Lower(t.Context(), new(nir.Shader), pass.Options{Target: target})} {
			if !errors.Is(err, nir.ErrUnsupported) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}
