package conform

import (
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

var writableSpaces = []clc.Space{clc.Private, clc.Global, clc.Local, clc.Generic}

// A rule defines an instruction that works lane by lane. A second result is stored through a pointer.
type rule struct {
	types             []clc.Base
	operands, results []role
	bounds            [3]Bound // for half, float and double; left out, results are exact
	behavior
}

func (r rule) families() []*family {
	var families []*family
	for _, t := range r.types {
		f := &family{
			types: []clc.Base{t}, widths: allWidths, lanewise: true, behavior: r.behavior, body: (*kernel).apply,
			operands: scalarColumns(r.operands, t), results: scalarColumns(r.results, t),
		}
		if t.IsFloat() {
			f.bound = r.bounds[sizeClass(t)-1]
		}
		if len(f.results) == 2 {
			f.spaces = writableSpaces
		}
		families = append(families, f)
	}
	return families
}

func scalarColumns(roles []role, t clc.Base) []column {
	columns := make([]column, len(roles))
	for i, role := range roles {
		columns[i] = column{element: role(t), lanes: 1}
	}
	return columns
}

// newRule returns the rule of an instruction whose one result has the type that names the overload.
func newRule(types []clc.Base, reference func(*trial), operands ...role) rule {
	return rule{types: types, operands: operands, results: []role{same}, behavior: behavior{reference: reference}}
}

func float1(f func(x float64) refmath.Real) rule {
	return newRule(floats, func(t *trial) { t.expect(f(t.float(0))) }, same)
}

func float2(f func(x, y float64) refmath.Real) rule {
	return newRule(floats, func(t *trial) { t.expect(f(t.float(0), t.float(1))) }, same, same).related(akin)
}

func float3(f func(x, y, z float64) refmath.Real) rule {
	return newRule(floats, func(t *trial) { t.expect(f(t.float(0), t.float(1), t.float(2))) }, same, same, same)
}

func withInt(f func(x float64, n int32) refmath.Real) rule {
	return newRule(floats, func(t *trial) { t.expect(f(t.float(0), int32(t.bits(1)))) }, same, int32Of)
}

// within sets the bounds in ULP, in the order of the specification's table.
func (r rule) within(double, float, half float64) rule {
	return r.bounded(ulps(double), ulps(float), ulps(half))
}

func (r rule) bounded(double, float, half Bound) rule {
	r.bounds = [3]Bound{half, float, double}
	return r
}

func (r rule) giving(results ...role) rule {
	r.results = results
	return r
}

func (r rule) related(relate func(*source, *trial)) rule {
	r.relate = relate
	return r
}

func (r rule) or(alternative func(*trial)) rule {
	r.alternative = alternative
	return r
}

func (r rule) whenFlushing(alternative func(*trial)) rule {
	r.flushed = alternative
	return r
}

// then amends the answers of the reference.
func (r rule) then(amend func(*trial)) rule {
	reference := r.reference
	r.reference = func(t *trial) {
		reference(t)
		amend(t)
	}
	return r
}

// where leaves out the trials for which the result is not defined.
func (r rule) where(defined func(*trial) bool) rule {
	return r.then(func(t *trial) { t.undefined = t.undefined || !defined(t) })
}
