package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A kernel is a function in the form that a host launches: its parameters are variables.
type kernel struct {
	f     *nir.Func
	args  []nir.Arg
	entry nir.Entry // what the execution modes say
	// defaults is nil unless the kernel says what instructions allow by default.
	defaults *fastMathDefaults
}

func (s *scope) newKernel(e entryPoint, fn *function, sourceTypes map[string]string) *kernel {
	signature := s.signatureOf(fn)
	if signature.elem.kind != typeVoid || fn.firstBlock == fn.endBlock {
		panic(invalidf("the entry point %q must have a body and return void", e.name))
	}
	k := &kernel{f: nir.NewFunc(e.name, s.pointerBits), args: make([]nir.Arg, len(signature.members))}
	var typeNames, qualifiers string
	if sourceTypes != nil {
		typeNames, qualifiers = sourceTypes["kernel_arg_type."+e.name], sourceTypes["kernel_arg_type_qual."+e.name]
	}
	variables := make([]nir.Variable, len(k.args))
	var offset int64
	for i, id := range s.parameters(fn, signature) {
		arg, v := &k.args[i], &variables[i]
		*arg = s.kernelArg(v, id, signature.members[i])
		arg.TypeName, typeNames, _ = strings.Cut(typeNames, ",")
		arg.Qualifiers, qualifiers, _ = strings.Cut(qualifiers, ",")

		v.Offset = numeric.AlignUp(offset, v.Alignment())
		v.Placed = true
		offset = v.Offset + v.Type.Size()
		if offset > s.limits.VariableBytes {
			panic(overLimit("the size in bytes of the kernel's arguments", offset, nir.LimitVariableBytes, s.limits.VariableBytes))
		}
	}
	s.nameWrappedArgs(k, fn)
	return k
}

func (s *scope) kernelArg(v *nir.Variable, id spirv.ID, t *spvType) nir.Arg {
	*v = nir.Variable{Type: t.nir, Mode: nir.ModeKernelInput}
	arg := nir.Arg{Var: v}
	object := s.passedByValue(id, t)
	if object != nil {
		v.Type = object.nir
	}
	s.decorateVariable(v, id)
	v.Linkage = nir.Internal
	if object != nil || t.kind != typePointer {
		v.Access |= opaqueAccess(t)
		return arg
	}
	v.Align = 0 // the decoration is about what it points to
	if pointee := s.pointeeOf(t); pointee != nil {
		arg.Pointee = pointee.nir
	}
	for dec := range s.decorations(id) {
		switch {
		case dec.isAttribute(spirv.FunctionParameterAttributeNoAlias):
			v.Access |= nir.AccessRestrict
		case dec.isAttribute(spirv.FunctionParameterAttributeNoWrite):
			v.Access |= nir.AccessNonWritable
		}
	}
	return arg
}

// opaqueAccess returns the access qualifier of an image or pipe type.
func opaqueAccess(t *spvType) nir.Access {
	qualifier, ok := spirv.AccessQualifierReadWrite, true
	switch t.decl.Op() {
	case spirv.OpTypeImage:
		qualifier, ok = spirv.TypeImage(t.decl).AccessQualifier()
	case spirv.OpTypePipe:
		qualifier = spirv.TypePipe(t.decl).Qualifier()
	}
	switch {
	case ok && qualifier == spirv.AccessQualifierReadOnly:
		return nir.AccessNonWritable
	case ok && qualifier == spirv.AccessQualifierWriteOnly:
		return nir.AccessNonReadable
	}
	return 0
}

// nameWrappedArgs names the arguments of a kernel that only passes them on, as the Khronos
// translator's do, after the parameters of the function that it calls.
func (s *scope) nameWrappedArgs(k *kernel, fn *function) {
	if len(k.args) == 0 || k.args[0].Var.Name != "" || fn.endBlock-fn.firstBlock != 1 {
		return
	}
	label := s.blocks[fn.firstBlock].label
	first := s.inst(label + uint32(len(s.inst(label))))
	if first.Op() != spirv.OpFunctionCall || first.Check() != nil {
		return
	}
	call := spirv.FunctionCall(first)
	index := s.functionIndex(call.Function())
	if index < 0 {
		return
	}
	own, callee := s.parameters(fn, s.signatureOf(fn)), &s.functions[index]
	theirs := s.parameters(callee, s.signatureOf(callee))
	for i, id := range call.Arguments() {
		if i < len(own) && i < len(theirs) && id == own[i] && k.args[i].Var.Name == "" {
			k.args[i].Var.Name = s.name(theirs[i])
		}
	}
}

// bindArguments is bindParameters for a kernel.
func (t *translator) bindArguments(k *kernel, signature *spvType) {
	for i, id := range t.parameters(t.fn, signature) {
		typ, value := signature.members[i], t.b.DerefVar(k.args[i].Var)
		if object := t.passedByValue(id, typ); object != nil {
			value = t.privateCopy(id, place{value, object}, typ.mode)
		} else if !typ.isAggregate() {
			value = place{value, typ}.load(t.b, memoryAccess{})
		}
		t.set(id, value, typ)
	}
}
