package clc

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
)

// A family is functions that have the same overloads. Each letter of params is a parameter:
//
//	x  the overload's floating-point type     X  a private pointer to that
//	n  as many lanes of int                   N  a private pointer to that
type family struct {
	names, params string
	lanes         []int // nil for every width
	floatOnly     bool  // and not double
}

var families = [...]family{
	{params: "x", names: "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt cos cosh cospi degrees erf erfc " +
		"exp exp2 exp10 expm1 ilogb lgamma log log2 log10 log1p logb radians sign sin sinh sinpi tan tanh tanpi tgamma"},
	{params: "xx", names: "atan2 atan2pi fmod hypot pow powr remainder step"},
	{params: "xxx", names: "mix smoothstep"},
	{params: "xxx", names: "fma", floatOnly: true},
	{params: "xn", names: "ldexp pown rootn"},
	{params: "xX", names: "fract modf sincos"},
	{params: "xN", names: "frexp lgamma_r"},
	{params: "xxN", names: "remquo"},
	{params: "x", names: "length normalize", lanes: []int{1, 2, 3, 4}},
	{params: "xx", names: "distance", lanes: []int{1, 2, 3, 4}},
	{params: "xx", names: "cross", lanes: []int{3, 4}},
	{params: "x", names: "half_rsqrt half_sqrt", floatOnly: true},
	{params: "x", names: "fast_length fast_normalize", lanes: []int{1, 2, 3, 4}, floatOnly: true},
	{params: "xx", names: "fast_distance", lanes: []int{1, 2, 3, 4}, floatOnly: true},
}

// Overloads yields the math functions that libclc exports for float and double, those with a
// pointer in their private form. A translated shader calls no others.
func Overloads() iter.Seq[Signature] {
	return func(yield func(Signature) bool) {
		for _, f := range families {
			for name := range strings.FieldsSeq(f.names) {
				for _, x := range f.types() {
					if !yield(f.signature(name, x)) {
						return
					}
				}
			}
		}
	}
}

// Overload returns the one of the [Overloads] that has a name and the floating-point type x.
func Overload(name string, x Type) (s Signature, ok bool) {
	f := familyOf(name)
	if f == nil || !f.takes(x) {
		return Signature{}, false
	}
	return f.signature(name, x), true
}

// Exports reports whether s is among the [Overloads].
func Exports(s Signature) bool {
	if len(s.Params) == 0 {
		return false
	}
	overload, ok := Overload(s.Name, s.Params[0])
	return ok && slices.Equal(overload.Params, s.Params)
}

// familyOf returns the family that has a function of that name, or nil.
func familyOf(name string) *family { return familiesByName()[name] }

var familiesByName = sync.OnceValue(func() map[string]*family {
	byName := map[string]*family{}
	for i, f := range families {
		for name := range strings.FieldsSeq(f.names) {
			byName[name] = &families[i]
		}
	}
	return byName
})

func (f family) widths() []int {
	if f.lanes == nil {
		return everyWidth
	}
	return f.lanes
}

var everyWidth = []int{1, 2, 3, 4, 8, 16}

func (f family) takes(x Type) bool {
	lanes := max(x.Lanes, 1)
	return (x == Vector(Float, lanes) || x == Vector(Double, lanes) && !f.floatOnly) && slices.Contains(f.widths(), lanes)
}

func (f family) types() (types []Type) {
	for _, n := range f.widths() {
		types = append(types, Vector(Float, n))
		if !f.floatOnly {
			types = append(types, Vector(Double, n))
		}
	}
	return types
}

func (f family) signature(name string, x Type) Signature {
	s := Signature{Name: name}
	for _, letter := range f.params {
		t := x
		if letter == 'n' || letter == 'N' {
			t.Base = Int
		}
		t.Pointer = letter == 'X' || letter == 'N'
		s.Params = append(s.Params, t)
	}
	return s
}

// Hook answers one of the questions that libclc asks about the device. Each is a function without
// parameters that returns a bool. The library's own definitions all say false, so a linker must
// replace the calls. For any other function ok is false.
func Hook(symbol string, target *nir.Target) (answer, ok bool) {
	switch symbol {
	case "__clc_fp16_subnormals_supported", "__clc_fp64_subnormals_supported":
		return true, true
	case "__clc_fp32_subnormals_supported":
		return !target.FlushDenormals, true
	case "__clc_runtime_has_hw_fma32":
		return !target.NoFMA, true
	}
	return false, false
}
