package lower

import (
	"slices"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ScalarizeBuiltins turns a call of an undefined math function on vectors into a call of its scalar
// overload for each lane. The geometric functions mix their lanes, and so keep their vectors.
func ScalarizeBuiltins(j *job.Job) error {
	overloads := scalarOverloads(j.Shader)
	if len(overloads) == 0 {
		return nil
	}
	err := rewriteAll(j, func(r *rewriter) {
		r.each(func(v nir.Value) bool { return v.Op() == nir.Call && overloads[v.Callee()] != nil }, func(b *nir.Builder, v nir.Value) nir.Value {
			return b.Gather(v.Lanes(), func(lane int) nir.Value { return overloads[v.Callee()].call(b, v, lane) })
		})
	})
	j.Shader.Collect()
	return err
}

// A scalarOverload is the declaration that serves for the lanes of another.
type scalarOverload struct {
	*nir.Func
	signature clc.Signature
}

var geometricFunctions = []string{"cross", "distance", "length", "normalize", "fast_distance", "fast_length", "fast_normalize"}

// scalarOverloads returns them by the declarations on vectors. It uses those that s has already.
func scalarOverloads(s *nir.Shader) map[*nir.Func]*scalarOverload {
	type symbol struct {
		name  string
		marks nir.Builtin
	}
	declared := map[symbol]*nir.Func{}
	for _, f := range s.Funcs {
		if !f.HasBody() {
			declared[symbol{f.Name, f.Builtin}] = f
		}
	}
	overloads := map[*nir.Func]*scalarOverload{}
	for _, f := range s.Funcs {
		scalar, ok := scalarSignature(f)
		if !ok {
			continue
		}
		key := symbol{scalar.Mangle(), f.Builtin}
		fresh := scalar.Declare(scalar.Result(), s.PointerBits)
		fresh.Builtin = f.Builtin
		if declared[key] == nil || !haveSameShapes(declared[key], fresh) {
			declared[key] = fresh
		}
		overloads[f] = &scalarOverload{declared[key], scalar}
	}
	return overloads
}

// scalarSignature returns that of one lane, if f declares a math function that works on vectors lane by lane.
func scalarSignature(f *nir.Func) (scalar clc.Signature, ok bool) {
	if f.HasBody() {
		return scalar, false
	}
	vector, ok := clc.Demangle(f.Name)
	if !ok || !clc.Exports(vector) || vector.Params[0].Lanes < 2 || slices.Contains(geometricFunctions, vector.Name) {
		return scalar, false
	}
	scalar, ok = clc.Overload(vector.Name, clc.Vector(vector.Params[0].Base, 1))
	return scalar, ok && haveSameShapes(f, vector.Declare(vector.Result(), f.PointerBits()))
}

// haveSameShapes reports whether f takes and gives what model does, which has a result.
func haveSameShapes(f, model *nir.Func) bool {
	isAlike := func(p, q nir.Param) bool { return p.Type.Shape() == q.Type.Shape() }
	return f.Result != nil && f.Result.Shape() == model.Result.Shape() && slices.EqualFunc(f.Params, model.Params, isAlike)
}

func (o *scalarOverload) call(b *nir.Builder, whole nir.Value, lane int) nir.Value {
	args := make([]nir.Value, whole.NumSrcs())
	for i, arg := range whole.Srcs() {
		param := o.signature.Params[i]
		if !param.Pointer {
			args[i] = arg.Lane(lane)
			continue
		}
		first := b.DerefCast(arg, nir.ModeFunction, param.Elem().IR(o.PointerBits()))
		args[i] = b.DerefPtrAsArray(first, b.ImmAddress(int64(lane)))
	}
	return b.Call(o.Func, args...)
}
