package rules

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// What the IR's flags allow a rewrite to change, as docs/ir.md has it.

// A licence is what lets a result be rounded differently.
type licence int

const (
	noLicence licence = iota
	byReciprocal
	byRealNumbers // contraction and reassociation, which are judged where no operation rounds
)

// floatInstructions returns the matched instructions on floats, but for changes of sign.
func (t *trial) floatInstructions() []nir.Value {
	return slices.DeleteFunc(slices.Clone(t.matched), func(v nir.Value) bool {
		return v.Op().SrcClass(0) != nir.ClassFloat || v.Op() == nir.FNeg || v.Op() == nir.FAbs
	})
}

func allAllow(instructions []nir.Value, allows func(nir.Flags) bool) bool {
	return !slices.ContainsFunc(instructions, func(v nir.Value) bool { return !allows(v.Flags()) })
}

func (t *trial) licenceFor(result nir.Value) licence {
	floats := t.floatInstructions()
	switch {
	case t.root.Op() == nir.FDiv && t.root.Flags()&arcp != 0:
		return byReciprocal
	case len(floats) < 2:
		return noLicence
	case result.Op() == nir.FFma && allAllow(floats, nir.Flags.MayContract):
		return byRealNumbers
	case result.Op() == t.root.Op() && allAllow(floats, func(f nir.Flags) bool { return f&reassoc != 0 }):
		return byRealNumbers
	}
	return noLicence
}

// judgeFlags checks that no exact arithmetic was rewritten, and that what was built allows no more than what it replaces.
func (t *trial) judgeFlags(built []nir.Value) error {
	for _, old := range t.floatInstructions() {
		if old.Flags()&nir.Exact != 0 && old.Op().ResultClass() == nir.ClassFloat {
			return errors.New("an exact instruction was rewritten")
		}
		for _, v := range built {
			gains := v.Flags()&nir.FastMath&^old.Flags() != 0 || v.Flags().MayContract() && !old.Flags().MayContract()
			if v.Op().IsALU() && v.Op().SrcClass(0) == nir.ClassFloat && v.Op() != nir.F2F && gains {
				return fmt.Errorf("%s has the flags %q, where %s had %q", v.Op(), v.Flags(), old.Op(), old.Flags())
			}
		}
	}
	return nil
}

// judgeResults compares a result with the root for every input, and returns for how many the root is defined.
func (t *trial) judgeResults(result nir.Value) (compared int, err error) {
	if result.Shape() != t.root.Shape() {
		return 0, fmt.Errorf("the result has the shape %s", result.Shape())
	}
	licence := t.licenceFor(result)
	for lane := range t.root.Lanes() {
		want, got := t.column(t.root, lane), t.column(result, lane)
		for i := range t.inputs {
			if want.void(i) || licence == byRealNumbers && !t.isTame(t.root, lane, i) {
				continue
			}
			compared++
			switch {
			case got.void(i) && licence == noLicence:
				return 0, fmt.Errorf("the result breaks a promise of its flags for %s", t.describe(t.root, lane, i))
			case got.bits[i] != want.bits[i] && !t.mayDiffer(got.bits[i], want.bits[i], licence):
				return 0, fmt.Errorf("%s is %#x, but the result is %#x", t.describe(t.root, lane, i), want.bits[i], got.bits[i])
			}
		}
	}
	return compared, nil
}

// isTame reports whether v is computed from small integers only, so that nothing in it rounds.
func (t *trial) isTame(v nir.Value, lane, i int) bool {
	if !v.Op().IsALU() {
		number := math.Abs(numeric.FloatFromBits(t.column(v, lane).bits[i], v.Bits()))
		return 1 <= number && number <= 6 && number == math.Trunc(number)
	}
	return t.isTame(v.Src(0), lane, i) && t.isTame(v.Src(v.NumSrcs()-1), lane, i)
}

func (t *trial) mayDiffer(gotBits, wantBits uint64, licence licence) bool {
	flags, bits := t.root.Flags(), t.root.Bits()
	if t.root.Op().ResultClass() != nir.ClassFloat || flags&nir.Exact != 0 {
		return false
	}
	got, want := numeric.FloatFromBits(gotBits, bits), numeric.FloatFromBits(wantBits, bits)
	switch {
	case math.IsNaN(got) || math.IsNaN(want):
		return math.IsNaN(got) && math.IsNaN(want)
	case got == 0 && want == 0:
		return flags&nsz != 0
	case licence != byReciprocal:
		return false
	}
	const ulps = 3 // of two roundings toward zero, against one
	infinity := numeric.FloatBits(math.Inf(1), bits)
	low, high := min(gotBits, wantBits), max(gotBits, wantBits)
	isFlushed := (got == 0 || want == 0) && high&(mask(bits)>>1) <= infinity&-infinity+ulps
	return high-low <= ulps || isFlushed
}

// describe prints v with its inputs.
func (t *trial) describe(v nir.Value, lane, i int) string {
	if !v.Op().IsALU() {
		return fmt.Sprintf("%#x:%d", t.column(v, lane).bits[i], v.Bits())
	}
	var srcs []string
	for _, src := range v.Srcs() {
		srcs = append(srcs, t.describe(src, lane, i))
	}
	return fmt.Sprintf("%s.%d{%s}%v", v.Op(), v.Bits(), v.Flags(), srcs)
}
