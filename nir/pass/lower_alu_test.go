package pass_test

import (
	"cmp"
	"flag"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
	"github.com/spv2nir/spv2nir/nir/pass"
)

var operandRounds = flag.Int("operand-rounds", 1, "how many batches of operands each lowered ALU op is tried on")

// An aluCase is one ALU op at fixed sizes.
type aluCase struct {
	op       nir.Op
	flags    nir.Flags
	from, to int
}

// aluCases yields every ALU op at every size and with every flag that changes its result.
func aluCases() iter.Seq[aluCase] {
	sizes := map[nir.Class][]int{nir.ClassFloat: {16, 32, 64}, nir.ClassBool: {1}, nir.ClassInt: {8, 16, 32, 64}}
	sizes[nir.ClassAny] = sizes[nir.ClassInt]
	qualifiers := []nir.Flags{0, nir.RoundEven, nir.RoundZero, nir.RoundUp, nir.RoundDown}
	for _, mode := range qualifiers {
		qualifiers = append(qualifiers, mode|nir.Saturate)
	}
	var cases []aluCase
	for op := range nir.Ops() {
		switch {
		case !op.IsALU() || slices.Contains([]nir.Op{nir.Vec, nir.Pack64, nir.Unpack64Low, nir.Unpack64High}, op):
		case op.IsFused():
			cases = append(cases, aluCase{op, 0, 32, op.ResultBits()})
		case op == nir.BCSel:
			cases = append(cases, aluCase{op, 0, 8, 8}, aluCase{op, 0, 64, 64})
		case !op.IsConversion():
			for _, bits := range sizes[op.SrcClass(0)] {
				cases = append(cases, aluCase{op, 0, bits, bits})
			}
		default:
			for _, from := range sizes[op.SrcClass(0)] {
				for _, to := range sizes[op.ResultClass()] {
					for _, flags := range qualifiers {
						cases = append(cases, aluCase{op, flags, from, to})
					}
				}
			}
		}
	}
	return slices.Values(cases)
}

// build returns a function that applies the op to its parameters, or nil if the op does not take the flags.
func (c aluCase) build() *nir.Func {
	f := nir.NewFunc("f", 64)
	b := nir.AtEnd(f.NewBlock())
	var srcs []nir.Value
	for i := range c.op.NumSrcs() {
		bits := cmp.Or(c.op.SrcBits(i), c.from)
		f.Params = append(f.Params, nir.Param{Type: nir.ShapeType(nir.ShapeOf(bits, 1))})
		srcs = append(srcs, b.LoadParam(i))
	}
	var v nir.Value
	if c.op.IsConversion() {
		v = b.Convert(c.op, srcs[0], c.to, c.flags)
	} else {
		v = b.ALU(c.op, srcs...)
	}
	if v.Op() != c.op || v.Flags() != c.flags {
		return nil
	}
	f.Result = nir.ShapeType(v.Shape())
	b.Return(v)
	return f
}

// evaluate computes a function of one block and scalar ALU instructions, for a column of values of each parameter.
func evaluate(f *nir.Func, params [][]uint64, mode nir.FloatMode) []uint64 {
	columns, items := make([][]uint64, f.ValueBound()), make([]uint16, len(params[0]))
	for i := range items {
		items[i] = uint16(i)
	}
	for v := range f.Values() {
		var srcs [3][]uint64
		for i, src := range v.Srcs() {
			srcs[i] = columns[src.ID()]
		}
		switch v.Op() {
		case nir.Return:
			return srcs[0]
		case nir.LoadParam:
			columns[v.ID()] = params[v.Param()]
		case nir.Const:
			columns[v.ID()] = slices.Repeat([]uint64{v.ConstLane(0)}, len(items))
		default:
			columns[v.ID()] = make([]uint64, len(items))
			alu.OfIn(mode, v).Run(&alu.Batch{Dst: columns[v.ID()], X: srcs[0], Y: srcs[1], Z: srcs[2], Items: items})
		}
	}
	return nil
}

// runsOfBits returns long runs of zeros and ones, which is where carries, ties and wrong guesses of a quotient hide.
func runsOfBits(r *rand.Rand, bits int) (x uint64) {
	if r.IntN(4) == 0 {
		x = r.Uint64() >> r.IntN(64)
	}
	for range r.IntN(5) {
		x ^= 1<<r.IntN(bits+1) - 1
	}
	return x & (1<<bits - 1)
}

// hardFloat has such a fraction, and an exponent that is mostly near the limits of some narrower type.
func hardFloat(r *rand.Rand, bits int) uint64 {
	fraction := map[int]int{16: 10, 32: 23, 64: 52}[bits]
	x := runsOfBits(r, bits)
	if bias := 1<<(bits-fraction-2) - 1; r.IntN(4) > 0 {
		near := []int{-149, -126, -24, -14, 0, 0, 7, 15, 23, 31, 52, 63, 127}
		exponent := max(0, min(bias+near[r.IntN(len(near))]+r.IntN(7)-3, 2*bias+1))
		x = uint64(r.IntN(2))<<(bits-1) | uint64(exponent)<<fraction | x&(1<<fraction-1)
	}
	return x
}

func floatFromBits(x uint64, bits int) float64 {
	switch bits {
	case 16:
		return numeric.HalfFromBits(uint16(x))
	case 32:
		return float64(math.Float32frombits(uint32(x)))
	}
	return math.Float64frombits(x)
}

// agrees compares results as far as the op defines them.
func (c aluCase) agrees(x, got, want uint64) bool {
	switch {
	case got == want:
		return true
	case (c.op == nir.F2I || c.op == nir.F2U) && c.flags&nir.Saturate == 0:
		low, high, value := 0.0, math.Ldexp(1, c.to), floatFromBits(x, c.from)
		if c.op == nir.F2I {
			low, high = -high/2, high/2
		}
		return math.IsNaN(value) || value < low || math.Ceil(value) >= high
	case c.op.ResultClass() != nir.ClassFloat || c.op == nir.FNeg || c.op == nir.FAbs:
		return false
	case slices.Contains([]nir.Op{nir.FRsq, nir.FSin, nir.FCos, nir.FExp2, nir.FLog2, nir.FPow}, c.op) && got-want+1 <= 2:
		return true
	}
	return math.IsNaN(floatFromBits(got, c.to)) && math.IsNaN(floatFromBits(want, c.to))
}

func (c aluCase) operands(r *rand.Rand, f *nir.Func) [][]uint64 {
	params := make([][]uint64, len(f.Params))
	for i, p := range f.Params {
		draw := runsOfBits
		if c.op.SrcClass(i) == nir.ClassFloat {
			draw = hardFloat
		}
		for range 256 << (2 * (len(params) - 1)) {
			params[i] = append(params[i], draw(r, p.Type.Shape().Bits()))
		}
	}
	return params
}

// TestLoweredALU compares each op with what each set of lowerings makes of it.
func TestLoweredALU(t *testing.T) {
	sets := []nir.Lowerings{
		nir.LowerConversions, nir.LowerSmallBits, nir.LowerInt64, nir.LowerSmallBits | nir.LowerInt64, everyLowering,
	}
	r := rand.New(rand.NewPCG(1, 2))
	for c := range aluCases() {
		original := c.build()
		if original == nil {
			continue
		}
		for _, asked := range sets {
			lowered := original.Clone()
			applyLowerings(t, asked, lowered)
			if checkLowered(t, asked, lowered); lowered.String() == original.String() {
				continue
			}
			for round := range 2 * *operandRounds {
				if err := c.compare(original, lowered, c.operands(r, original), nir.Flush32*nir.FloatMode(round%2)); err != nil {
					t.Errorf("%s %s from %d to %d bits, with %s: %v", c.op, c.flags, c.from, c.to, asked, err)
					break
				}
			}
		}
	}
}

func TestLoweredFloatsKeepTheirMode(t *testing.T) {
	const allRoundZero = nir.RoundZero16 | nir.RoundZero32 | nir.RoundZero64
	r := rand.New(rand.NewPCG(3, 4))
	for c := range aluCases() {
		original := c.build()
		if original == nil || c.op.ResultClass() != nir.ClassFloat || c.op == nir.FMod {
			continue
		}
		for _, mode := range []nir.FloatMode{nir.RoundZero16, nir.RoundZero32, allRoundZero, nir.Flush16 | nir.Flush64} {
			lowered := original.Clone()
			s := &nir.Shader{PointerBits: 64, FloatControls: mode, Funcs: []*nir.Func{lowered}}
			if err := pass.Run(t.Context(), s, pass.Options{}, "lower-conversions", "lower-small-bits"); err != nil {
				t.Fatal(err)
			}
			if lowered.String() == original.String() {
				continue
			}
			if err := c.compare(original, lowered, c.operands(r, original), mode); err != nil {
				t.Errorf("%s %s from %d to %d bits: %v", c.op, c.flags, c.from, c.to, err)
			}
		}
	}
}

func (c aluCase) compare(original, lowered *nir.Func, params [][]uint64, mode nir.FloatMode) error {
	got, want := evaluate(lowered, params, mode), evaluate(original, params, mode)
	for i := range want {
		if !c.agrees(params[0][i], got[i], want[i]) {
			var operands []uint64
			for _, column := range params {
				operands = append(operands, column[i])
			}
			return fmt.Errorf("%#x gives %#x, not %#x (in the mode %s)", operands, got[i], want[i], mode)
		}
	}
	return nil
}

// TestLoweredHalfRoundsOnce has operands that come out one too low by way of a plain float.
func TestLoweredHalfRoundsOnce(t *testing.T) {
	tests := []struct {
		aluCase
		operands [][]uint64
		want     uint64
	}{
		{aluCase{nir.FFma, 0, 16, 16}, [][]uint64{{0x4200}, {0x6156}, {0x0400}}, 0x6801}, // 3*683 + 2^-14
		{aluCase{nir.F2F, 0, 64, 16}, [][]uint64{{math.Float64bits(1 + 0x1p-11 + 0x1p-40)}}, 0x3c01},
	}
	for _, test := range tests {
		f := test.build()
		applyLowerings(t, everyLowering, f)
		if got := evaluate(f, test.operands, 0)[0]; got != test.want {
			t.Errorf("%s of %#x is %#x, not %#x", test.op, test.operands, got, test.want)
		}
	}
}
