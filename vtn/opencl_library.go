package vtn

import (
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// builtinMarks returns what the present instruction's flags allow of a function on floats of that size.
// OpenCL's table for unsafe math covers float alone.
func builtinMarks(b *nir.Builder, bits int) nir.Builtin {
	const finite = nir.NoNaN | nir.NoInf
	marks, flags := nir.BuiltinLibrary, b.Flags
	if flags&(nir.AllowTransform|nir.Exact) == nir.AllowTransform && bits == 32 {
		marks |= nir.BuiltinRelaxed
	}
	if flags&(finite|nir.Exact) == finite {
		marks |= nir.BuiltinFinite
	}
	return marks
}

// callLibrary is computeCL by a call to one of [clc.Overloads], which any math library has.
// So half goes through float, and a pointer is always to a private temporary.
func (t *translator) callLibrary(op spirv.CLOp, marks nir.Builtin, args []nir.Value) (result, stored nir.Value) {
	bits, lanes := args[0].Bits(), args[0].Lanes()
	base := clc.Float
	if bits == 64 {
		base = clc.Double
	}
	callee, signature := t.importBuiltin(builtinKey{op, base, lanes, marks})
	t.b.Flags = nir.Exact
	resized := func(x nir.Value, typ clc.Type, bits int) nir.Value {
		if !typ.Base.IsFloat() {
			return x
		}
		return t.b.F2F(x, bits)
	}

	var room [4]nir.Value
	args = append(room[:0], args...)
	for i, arg := range args {
		args[i] = resized(arg, signature.Params[i], base.Bits())
	}
	last := signature.Params[len(signature.Params)-1]
	if last.Pointer {
		args = append(args, t.newLocal(signature.Name+"_out", last.Elem().IR(t.pointerBits)))
	}
	result = t.b.Call(callee, args...)
	if last.Pointer {
		stored = resized(t.b.Load(args[len(args)-1]), last, bits)
	}
	return resized(result, signature.Result(), bits), stored
}

// A builtinKey tells the declarations of the math library's functions apart.
type builtinKey struct {
	op    spirv.CLOp
	base  clc.Base
	lanes int
	marks nir.Builtin
}

type importedBuiltin struct {
	declaration *nir.Func
	signature   clc.Signature
}

// importBuiltin returns the one declaration of a function of the math library.
func (s *scope) importBuiltin(key builtinKey) (*nir.Func, clc.Signature) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, ok := s.imports[key]; ok {
		return known.declaration, known.signature
	}
	signature, ok := clc.Overload(key.op.String(), clc.Vector(key.base, key.lanes))
	if !ok {
		panic(unsupportedf("the math library has no %s for vectors of %d lanes", key.op, key.lanes))
	}
	f := signature.Declare(signature.Result(), s.pointerBits)
	f.Builtin = key.marks
	if s.imports == nil {
		s.imports = map[builtinKey]importedBuiltin{}
	}
	s.imports[key] = importedBuiltin{f, signature}
	return f, signature
}
