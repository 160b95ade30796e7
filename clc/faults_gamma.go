package clc

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
)

// libclc's tgamma is e^lgamma, which loses as many bits as the exponent has. Ours starts from
// Γ(1+a) for a = |x|: a polynomial and the recurrence below stirlingFrom, Stirling's formula above.
const stirlingFrom = 8.5

// A gammaFit has the polynomials of one precision, highest power first, as
// scripts/gamma-coefficients.py prints them.
type gammaFit struct {
	reciprocal []float64 // (1/Γ(1+f) - 1) / f, for |f| <= 1/2
	stirling   []float64 // Γ(a) / (a^(a-1/2) e^-a), in 1/a
	limit      float64   // from here on, Γ(a) overflows and Γ(-a) vanishes
}

var (
	floatGamma = gammaFit{
		reciprocal: []float64{
			-0.00110136775, 0.00710791935, -0.00963192914, -0.042180224,
			0.166539109, -0.0420035138, -0.655878075, 0.577215672,
		},
		stirling: []float64{
			-0.0067821569, 0.0087064465, 0.208885632, 2.50662827,
		},
		limit: 45,
	}
	doubleGamma = gammaFit{
		reciprocal: []float64{
			5.0128719425055456e-09, -2.0089029426546426e-07, 1.1334404156830634e-06, -1.2522789061953959e-06,
			-2.0134933638703093e-05, 0.00012805062395872252, -0.00021524166605274466, -0.0011651676268270008,
			0.007218943246239921, -0.0096219715260400882, -0.042197734555534543, 0.16653861138224896,
			-0.042002635034095299, -0.65587807152025357, 0.57721566490153287,
		},
		stirling: []float64{
			0.0013339907317384628, 0.00013982396050796504, -0.0015284858566481762, 0.00017900923374016017,
			0.0019650430655667643, -0.0005751918199278336, -0.0067210906894471147, 0.0087035704008508498,
			0.20888568955256462, 2.5066282746310007,
		},
		limit: 190,
	}
)

func (c corrector) tgamma() (result, _ nir.Value) {
	fit := &floatGamma
	if c.Bits == 64 {
		fit = &doubleGamma
	}
	a := c.FAbs(c.x)
	a = c.BCSel(c.FLt(c.Float(fit.limit), a), c.Float(fit.limit), a)

	// Γ(1+a) = most * rest. It is kept in two parts since it overflows long before Γ(-a) vanishes.
	small := c.FLt(a, c.Float(stirlingFrom))
	root := c.unfixed("powr", a, c.FSub(c.Times(a, 0.5), c.Float(0.25)))
	series := c.polynomial(c.FDiv(c.Float(1), a), fit.stirling)
	most := c.FMul(c.FMul(root, c.unfixed("exp", c.FNeg(a))), c.FMul(series, a))
	most = c.BCSel(small, c.smallFactorial(a, fit), most)
	rest := c.BCSel(small, c.Float(1), root)

	// Γ(x) is Γ(1+x) / x, and also π / (sin(πx) Γ(1-x)).
	sine := c.unfixed("sinpi", c.x)
	sine = c.BCSel(c.IsZero(sine), c.Encoded(c.QuietNaN()), sine)
	reflected := c.FDiv(c.FDiv(c.Float(math.Pi), c.FMul(sine, most)), rest)
	direct := c.FMul(c.FDiv(most, c.CopySign(a, c.x)), rest)
	return c.BCSel(c.FLt(c.x, c.Float(0)), reflected, direct), nir.Value{}
}

// smallFactorial returns Γ(1+a) = a (a-1) ... (f+1) Γ(1+f), whose factors are all exact.
func (c corrector) smallFactorial(a nir.Value, fit *gammaFit) nir.Value {
	one, half := c.Float(1), c.Float(0.5)
	product, f := one, a
	for range int(math.Floor(stirlingFrom)) {
		more := c.FLt(half, f)
		product = c.BCSel(more, c.FMul(product, f), product)
		f = c.BCSel(more, c.FSub(f, one), f)
	}
	return c.FDiv(product, c.FAdd(c.FMul(c.polynomial(f, fit.reciprocal), f), one))
}

func (c corrector) polynomial(x nir.Value, terms []float64) nir.Value {
	sum := c.Float(terms[0])
	for _, term := range terms[1:] {
		sum = c.Mad(sum, x, c.Float(term))
	}
	return sum
}
