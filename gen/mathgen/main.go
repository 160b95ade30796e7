// Mathgen computes the constants and the minimax polynomials of the math library, in arbitrary
// precision. Each polynomial gets the least degree that keeps its tolerance.
package main

import (
	"fmt"
	"math/big"
	"math/bits"
	"os"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/spv2nir/spv2nir/gen/internal/emit"
)

// A table is a set of constants for one format and accuracy.
type table struct {
	name        string
	bits        int // of the format
	significand int // its bits, with the implicit one
	maxExponent int
	accuracy    int // tolerances are in units of 2^-accuracy
	coarse      bool
	// From erfEnd on, erf rounds to 1; from erfcEnd on, erfc rounds to 0.
	erfEnd, erfcEnd float64
}

var tables = []table{
	{name: "doubleTable", bits: 64, significand: 53, maxExponent: 1023, accuracy: 53, erfEnd: 6, erfcEnd: 27.5},
	{name: "floatTable", bits: 32, significand: 24, maxExponent: 127, accuracy: 24, erfEnd: 4, erfcEnd: 10.25},
	{name: "coarseTable", bits: 32, significand: 24, maxExponent: 127, accuracy: 12, coarse: true},
}

func main() {
	if err := generate("table_gen.go"); err != nil {
		fmt.Fprintln(os.Stderr, "mathgen:", err)
		os.Exit(1)
	}
}

func generate(path string) error {
	f := emit.NewFile("nir/mathlib/internal/scalar", "mathgen")
	emit.Doc(f.Group, "The places where a function changes its formula, for which the polynomials are fitted.")
	f.Const().Defs(
		jen.Id("erfNear").Op("=").Lit(erfNear),
		jen.Id("erfcNear").Op("=").Lit(erfcNear),
		jen.Id("erfcPole").Op("=").Lit(erfcPole),
		jen.Id("stirlingFrom").Op("=").Lit(stirlingFrom),
	)
	for _, t := range tables {
		fields, err := t.fields()
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		f.Line().Var().Id(t.name).Op("=").Id("table").Custom(emit.Lines, fields...)
	}
	return emit.Save(f, path)
}

func (t table) fields() ([]jen.Code, error) {
	fields := t.constants()
	for _, b := range []struct {
		name string
		ln   number
	}{{"baseE", one}, {"base2", ln2}, {"base10", log(of(10))}} {
		code, err := t.base(b.ln)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", b.name, err)
		}
		fields = append(fields, field(b.name, code))
	}
	for _, p := range t.polynomials() {
		code, err := t.fit(p.goal, p.tolerance)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		fields = append(fields, field(p.name, code))
	}
	return fields, nil
}

func (t table) constants() []jen.Code {
	halfPi := pi.scale(-1)
	fields := []jen.Code{
		field("pi", t.list("constant", t.parts(pi, 2))),
		field("inversePi", t.list("constant", t.parts(one.div(pi), 2))),
		field("halfPiParts", t.list("[]float64", t.parts(halfPi, 3))),
		field("twoOverPi", t.twoOverPi()),
	}
	if t.bits == 32 {
		fields = append(fields, field("halfPiShortParts", t.list("[]float64", shortParts(halfPi))))
	}
	if !t.coarse {
		fields = append(fields,
			field("twelfth", t.list("constant", t.parts(one.div(of(12)), 2))),
			field("erfEnd", jen.Lit(t.erfEnd)),
			field("erfcEnd", jen.Lit(t.erfcEnd)))
	}
	return fields
}

// base gives the constants of the exponential and the logarithm to the base e^ln.
func (t table) base(ln number) (jen.Code, error) {
	power, err := t.fit(exponential(ln), 0.4)
	octave := ln2.div(ln)
	exponentBits := bits.Len(uint(t.maxExponent)) + 1
	short := octave.round(t.significand-exponentBits, big.ToZero)
	return jen.Id("base").Custom(emit.Lines,
		field("log2", t.literal(ln.div(ln2))),
		field("logOf2", t.list("constant", []number{short, octave.sub(short)})),
		field("logOfE", t.list("constant", t.parts(one.div(ln), 2))),
		field("powerTail", power),
	), err
}

func (t table) fit(g goal, tolerance float64) (jen.Code, error) {
	coefficients, err := shortest(g.samples(), of(tolerance).scale(-t.accuracy))
	return t.list("polynomial", coefficients), err
}

// parts returns n numbers of the format whose sum is nearest to x.
func (t table) parts(x number, n int) (parts []number) {
	for range n {
		part := x.round(t.significand, big.ToNearestEven)
		parts = append(parts, part)
		x = x.sub(part)
	}
	return parts
}

// shortParts splits π/2 for Cody and Waite's reduction in float. All parts but the last have at
// most 13 bits, and the first two end at or above the last place of a float below 1.
func shortParts(x number) (parts []number) {
	for _, place := range []int{-12, -24, -38} {
		part := x.roundTo(place)
		parts = append(parts, part)
		x = x.sub(part)
	}
	return append(parts, x)
}

// twoOverPi gives a word of zeros and then the bits of 2/π, as far as the greatest number needs them.
func (t table) twoOverPi() jen.Code {
	words := (t.maxExponent-t.significand)/t.bits + 5
	places := uint((words - 1) * t.bits)
	const guard = 64
	quotient := new(big.Int).Lsh(big.NewInt(2), 2*places+guard)
	quotient.Quo(quotient, scaledPi(places+guard))
	digits := fmt.Sprintf("%0*x", words*t.bits/4, quotient)
	var literals []jen.Code
	for ; digits != ""; digits = digits[t.bits/4:] {
		literals = append(literals, jen.Id("0x"+digits[:t.bits/4]))
	}
	return jen.Id("[]uint64").Custom(emit.Lines, literals...)
}

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }

func (t table) literal(x number) jen.Code {
	nearest := x.round(t.significand, big.ToNearestEven).float64()
	return jen.Id(strconv.FormatFloat(nearest, 'x', -1, 64))
}

func (t table) list(typ string, numbers []number) jen.Code {
	var literals []jen.Code
	for _, x := range numbers {
		literals = append(literals, t.literal(x))
	}
	if len(literals) <= 4 {
		return jen.Id(typ).Values(literals...)
	}
	return jen.Id(typ).Custom(emit.Lines, literals...)
}
