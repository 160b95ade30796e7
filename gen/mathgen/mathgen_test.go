package main

import (
	"math"
	"testing"
)

// The best approximation to x⁵ of a lower degree leaves Chebyshev's T₅(x)/16, and so is (20x³ - 5x)/16.
func TestRemezFindsChebyshev(t *testing.T) {
	grid := goal{of(-1), of(1), func(x number) (_, _ number) { return x.mul(x.square().square()), one }}.samples()
	coefficients, err := shortest(grid, of(1.01/16))
	if err != nil {
		t.Fatal(err)
	}
	want := []float64{0, -5. / 16, 0, 20. / 16}
	if len(coefficients) != len(want) {
		t.Fatalf("got %d coefficients, want %d", len(coefficients), len(want))
	}
	for i, c := range coefficients {
		if math.Abs(c.float64()-want[i]) > 1e-3 {
			t.Errorf("coefficient %d is %v, want %v", i, c.float64(), want[i])
		}
	}
}

func TestNoPolynomialFitsACorner(t *testing.T) {
	grid := goal{of(-1), of(1), func(x number) (_, _ number) { return x.abs(), one }}.samples()
	if coefficients, err := shortest(grid, of(1e-9)); err == nil {
		t.Errorf("|x| got a polynomial of %d terms", len(coefficients))
	}
}

func TestFunctions(t *testing.T) {
	lnGamma, _ := math.Lgamma(0.3)
	for _, test := range []struct {
		name string
		got  number
		want float64
	}{
		{"pi", pi, math.Pi},
		{"exp", exp(of(-3)), math.Exp(-3)},
		{"log", log(of(1000)), math.Log(1000)},
		{"sin", sin(of(3)), math.Sin(3)},
		{"cos", cos(of(3)), math.Cos(3)},
		{"sinh", sinh(of(0.5)), math.Sinh(0.5)},
		{"asin", asin(of(0.5)), math.Asin(0.5)},
		{"atan", atan(one), math.Pi / 4},
		{"erf", erf(of(2)), math.Erf(2)},
		{"erfcx by the series", erfcx(of(6)), math.Erfc(6) * math.Exp(36)},
		{"erfcx by the fraction", erfcx(of(8)), math.Erfc(8) * math.Exp(64)},
		{"lgamma", lgamma(of(0.3)), lnGamma},
	} {
		if got := test.got.float64(); math.Abs(got/test.want-1) > 1e-14 {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
