package openclc

import (
	"fmt"

	"github.com/spv2nir/spv2nir/nir"
)

// lowerFunctionPointers does without function pointers, which OpenCL C lacks. The address of a
// function becomes its number, and a call through an address becomes a call of a dispatcher: a
// switch over the numbered functions that have the call's signature.
func (p *program) lowerFunctionPointers() {
	p.addresses = map[*nir.Func]int64{}
	candidates := map[string][]*nir.Func{}
	number := func(f *nir.Func) int64 {
		if p.addresses[f] == 0 {
			p.addresses[f] = int64(len(p.addresses) + 1)
			key := signatureKey(f)
			candidates[key] = append(candidates[key], f)
		}
		return p.addresses[f]
	}
	for _, v := range p.Vars {
		for _, reloc := range initOf(v).Relocs {
			if reloc.Func != nil {
				number(reloc.Func)
			}
		}
	}
	for _, f := range p.Funcs {
		nir.Lower(f, nir.FuncAddress, func(b *nir.Builder, v nir.Value) nir.Value { return b.ImmAddress(number(v.Callee())) })
	}

	dispatchers := map[string]*nir.Func{}
	for _, f := range p.Funcs {
		nir.Lower(f, nir.CallIndirect, func(b *nir.Builder, v nir.Value) nir.Value {
			var args []nir.Value
			for _, src := range v.Srcs() {
				args = append(args, src)
			}
			called := declarationFor(v)
			key := signatureKey(called)
			if dispatchers[key] == nil {
				dispatchers[key] = p.dispatcher(called, candidates[key])
			}
			return b.Call(dispatchers[key], args...)
		})
	}
}

// declarationFor returns a function with the shapes that an indirect call passes and gets.
func declarationFor(call nir.Value) *nir.Func {
	f := nir.NewFunc("", call.Func().PointerBits())
	for i := 1; i < call.NumSrcs(); i++ {
		f.Params = append(f.Params, nir.Param{Type: nir.ShapeType(call.Src(i).Shape())})
	}
	if call.Bits() != 0 {
		f.Result = nir.ShapeType(call.Shape())
	}
	return f
}

// signatureKey is equal for functions that pass and return the same shapes.
func signatureKey(f *nir.Func) string {
	shapes := make([]nir.Shape, 1, 1+len(f.Params))
	if f.Result != nil {
		shapes[0] = f.Result.Shape()
	}
	for _, param := range f.Params {
		shapes = append(shapes, param.Type.Shape())
	}
	return fmt.Sprint(shapes)
}

// dispatcher returns a function like called, with an address before its parameters, that calls
// the target of that address.
func (p *program) dispatcher(called *nir.Func, targets []*nir.Func) *nir.Func {
	f := nir.NewFunc("call_by_address", p.PointerBits)
	f.Params = append([]nir.Param{{Name: "address", Type: nir.IntType(p.PointerBits)}}, called.Params...)
	f.Result = called.Result

	entry := nir.AtEnd(f.NewBlock())
	args := make([]nir.Value, len(f.Params))
	for i := range args {
		args[i] = entry.LoadParam(i)
	}
	var cases []nir.Case
	for _, target := range targets {
		b := nir.AtEnd(f.NewBlock())
		cases = append(cases, nir.Case{Value: uint64(p.addresses[target]), Target: b.Block()})
		result := b.Call(target, args[1:]...)
		if f.Result == nil {
			b.Return()
		} else {
			b.Return(result)
		}
	}
	stray := nir.AtEnd(f.NewBlock())
	stray.Unreachable()
	entry.Switch(args[0], stray.Block(), cases...)
	return f
}
