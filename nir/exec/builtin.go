package exec

import (
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib"
)

func (d *decoder) unresolved(f *nir.Func) {
	d.refuse(nir.ErrInvalid, "it calls %q, which nothing defines", clc.Readable(f.Name))
}

// definition returns what a call of f runs. For a declaration that is package mathlib's function of
// that name, if the options allow it and the shapes agree. The executor has no math of its own.
func (d *decoder) definition(f *nir.Func) *nir.Func {
	if f.HasBody() || !d.opts.Builtins {
		return f
	}
	if supplied := d.supplied[f]; supplied != nil {
		return supplied
	}
	shader := d.k.shader
	library := mathlib.Library{Mode: shader.FloatMode(), PointerBits: shader.PointerBits}
	supplied := library.Builtin(f.Name, f.Builtin)
	sameShape := func(p, q nir.Param) bool { return p.Type.Shape() == q.Type.Shape() }
	if supplied == nil || resultShape(supplied) != resultShape(f) || !slices.EqualFunc(supplied.Params, f.Params, sameShape) {
		return f
	}
	if d.supplied == nil {
		d.supplied = map[*nir.Func]*nir.Func{}
	}
	d.supplied[f] = supplied
	if !slices.Contains(d.k.builtins, f.Name) {
		d.k.builtins = append(d.k.builtins, f.Name)
	}
	return supplied
}
