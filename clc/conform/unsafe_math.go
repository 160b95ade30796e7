package conform

import (
	"math"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

// An unsafeRule is a row of "ULP Values for Single Precision Math Instructions with
// -cl-unsafe-math-optimizations". Where the table also allows a derivation, which has no bound,
// the suite holds a function to the bound for one that is not derived.
type unsafeRule struct {
	bound   Bound
	domain  float64           // the greatest magnitude of the first operand, if there is one
	defined func(*trial) bool // or nil
	measure func(*trial)      // or nil, for the last place
}

func unsafeRules() map[string]unsafeRule {
	rough := unsafeRule{bound: ulps(8192)}
	angle := func(domain float64) unsafeRule {
		return unsafeRule{bound: Bound{Limit: 0x1p-11, Unit: Absolute}, domain: domain, measure: measureAbsolutely}
	}
	exponential := unsafeRule{bound: Bound{Limit: 3, Unit: ScaledULP}, measure: measureByOperand}
	logarithm := unsafeRule{bound: Bound{Limit: 3, Unit: ScaledULP}, measure: measureNearOne}
	return map[string]unsafeRule{
		"acos": {bound: ulps(4096)}, "asin": {bound: ulps(4096)}, "atan": {bound: ulps(4096)},
		"acosh": rough, "acospi": rough, "asinh": rough, "asinpi": rough, "atanpi": rough, "atan2": rough, "atan2pi": rough,
		"cbrt": rough, "exp10": rough, "expm1": rough, "log1p": rough, "tanh": rough,
		"atanh": {bound: rough.bound, domain: 1 - 0x1p-24},
		"cosh":  {bound: rough.bound, domain: 88},
		"sinh":  {bound: rough.bound, domain: 88},
		"tan":   {bound: rough.bound, domain: math.Pi}, // that of the sine and cosine from which it may be derived
		"tanpi": {bound: rough.bound, domain: 1},
		"sin":   angle(math.Pi), "cos": angle(math.Pi), "sincos": angle(math.Pi), "sinpi": angle(1), "cospi": angle(1),
		"exp": exponential, "exp2": exponential,
		"log": logarithm, "log2": logarithm, "log10": logarithm,
		"pow": {bound: rough.bound, defined: func(t *trial) bool {
			x, y := t.float(0), t.float(1)
			return (x != 0 || y != 0) && (x >= 0 || math.Abs(y) <= 1<<24)
		}},
		"pown":  {bound: rough.bound, defined: func(t *trial) bool { return t.float(0) != 0 || t.bits(1) != 0 }},
		"powr":  rough,
		"rootn": rough,
	}
}

func measureAbsolutely(t *trial) {
	for k := range t.results {
		t.want[k][0].unit = refmath.Of(1)
	}
}

// measureByOperand scales the unit so that 3 of them are 3 + floor(|2x|) ULP.
func measureByOperand(t *trial) {
	a := &t.want[0][0]
	a.unit = a.unit.Mul(refmath.Of(3 + math.Floor(math.Abs(2*t.float(0))))).Div(refmath.Of(3))
}

// measureNearOne scales the unit so that 3 of them are 2^-21, for operands from 1/2 to 2.
func measureNearOne(t *trial) {
	if x := t.float(0); 0.5 <= x && x <= 2 {
		t.want[0][0].unit = refmath.Of(0x1p-21).Div(refmath.Of(3))
	}
}

// relax changes the families to what -cl-fast-relaxed-math leaves of the specification: nothing for
// NaN and infinity, zeros of either sign, float denormals at will, and the table for unsafe math.
func relax(families []*family) {
	rules := unsafeRules()
	for _, f := range families {
		if f.reference == nil || f.shallow {
			continue
		}
		rule, ok := rules[f.instruction]
		if ok && f.types[0] == clc.Float {
			f.bound = rule.bound
		} else {
			rule = unsafeRule{}
		}
		f.mayFlush = true
		reference := f.reference
		f.reference = func(t *trial) {
			reference(t)
			t.undefined = t.undefined || !t.isFinite() || rule.excludes(t)
			rule.loosen(t)
		}
	}
}

// isFinite reports whether no float operand or result is NaN or infinite. The instruction nan is what it is.
func (t *trial) isFinite() bool {
	finite := func(c column, bits uint64) bool {
		return !c.element.IsFloat() || math.Abs(formatOf(c.element).Decode(bits)) <= math.MaxFloat64
	}
	all := true
	for i, c := range t.operands {
		for _, bits := range t.in[i] {
			all = all && finite(c, bits)
		}
	}
	for k, c := range t.results {
		for _, a := range t.want[k] {
			all = all && (t.instruction == "nan" || finite(c, a.bits))
		}
	}
	return all
}

func (r unsafeRule) excludes(t *trial) bool {
	return r.domain != 0 && math.Abs(t.float(0)) > r.domain || r.defined != nil && !r.defined(t)
}

// loosen lets a zero have either sign. For a function of the table, the bound covers the edge cases too.
func (r unsafeRule) loosen(t *trial) {
	for k, c := range t.results {
		for lane := range t.want[k] {
			switch a := &t.want[k][lane]; {
			case !c.element.IsFloat() || a.match != sameNumber:
			case r.bound.Unit != "":
				a.match = withinBound
			case a.value.IsZero():
				a.match = anyZero
			}
		}
	}
	if r.measure != nil {
		r.measure(t)
	}
}
