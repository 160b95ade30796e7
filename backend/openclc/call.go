package openclc

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// builtinOf returns the math function of OpenCL C that a declaration stands for.
func builtinOf(fn *nir.Func) (clc.Signature, bool) {
	if fn.HasBody() {
		return clc.Signature{}, false
	}
	s, mangled := clc.Demangle(fn.Name)
	return s, mangled && clc.Exports(s) && len(s.Params) == len(fn.Params) && fn.Result != nil
}

// isPureBuiltin reports whether fn is a built-in that stores nothing.
func isPureBuiltin(fn *nir.Func) bool {
	s, ok := builtinOf(fn)
	return ok && !slices.ContainsFunc(s.Params, func(t clc.Type) bool { return t.Pointer })
}

// calleeSignature returns how a function is called. A definition has been written by then.
func (f *file) calleeSignature(fn *nir.Func) *signature {
	if s := f.signatures[fn]; s != nil {
		return s
	}
	if builtin, ok := builtinOf(fn); ok {
		return f.builtinSignature(fn, builtin)
	}
	s := f.signatureOf(fn, fn.Name)
	switch {
	case f.formats[fn] != nil:
	case fn.HasBody():
		f.refuse("a call of an entry point's own function")
	case !f.options.Linkable:
		f.fail(nir.ErrInvalid, fmt.Sprintf("unresolved function %q", clc.Readable(fn.Name)))
	default:
		f.declareImport(s)
	}
	return s
}

func (f *file) declareImport(s *signature) {
	s.name = strings.TrimPrefix(s.name, "__clang_ocl_kern_imp_") // clang 22's name for a kernel that is called
	if !isLinkable(s.name) {
		f.refuse(fmt.Sprintf("an imported function named %q", s.name))
	}
	var params []string
	for _, t := range s.params {
		params = append(params, f.spell(t))
	}
	if f.once("extern " + s.name) {
		fmt.Fprintf(&f.helpers, "\n%s;\n", f.head(s, params))
	}
}

// builtinSignature has exactly the types of one overload, so that C chooses that one.
func (f *file) builtinSignature(fn *nir.Func, builtin clc.Signature) *signature {
	number := func(isFloat bool, shape nir.Shape) ctype {
		t := typeOf(signed, shape)
		if isFloat {
			t.class = floating
		}
		f.spell(t) // the device may lack it
		return t
	}
	s := &signature{name: builtin.Name, result: number(fn.Result.Scalar().Kind() == nir.KindFloat, fn.Result.Shape())}
	for i, param := range builtin.Params {
		t := number(param.Base.IsFloat(), nir.ShapeOf(param.Base.Bits(), max(param.Lanes, 1)))
		if param.Pointer {
			t = f.pointerTo(nir.ModeFunction, f.spell(t))
		}
		if t.shape != fn.Params[i].Type.Shape() {
			f.fail(nir.ErrInvalid, fmt.Sprintf("the built-in %s is declared with other parameters", builtin))
		}
		s.params = append(s.params, t)
	}
	f.signatures[fn] = s
	return s
}

func (w *body) call(v nir.Value) expr {
	if info := w.formats[v.Callee()]; info != nil {
		return w.printf(v, info)
	}
	s := w.calleeSignature(v.Callee())
	if w.err != nil {
		return expr{}
	}
	args := make([]expr, v.NumSrcs())
	for i, src := range v.Srcs() {
		args[i] = w.operand(s.params[i], src)
	}
	return call(s.result, s.name, args...)
}
