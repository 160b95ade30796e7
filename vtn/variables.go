package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A programVariable is one declared outside functions. Its initializer is read last, since that
// may hold the address of any variable, its own too.
type programVariable struct {
	*nir.Variable
	typ         *spvType
	initializer spirv.ID
	offset      int
}

// A variableDecl is what OpVariable and OpUntypedVariableKHR have in common.
type variableDecl struct {
	id, initializer spirv.ID
	class           spirv.StorageClass
	pointer, typ    *spvType
}

func (s *scope) typedVariable(in spirv.Variable) variableDecl {
	decl := variableDecl{id: in.Result(), class: in.StorageClass(), pointer: s.pointerType(in.ResultType())}
	decl.initializer, _ = in.Initializer()
	decl.typ = s.pointeeOf(decl.pointer)
	return s.checkVariable(decl)
}

func (s *scope) untypedVariable(in spirv.UntypedVariableKHR) variableDecl {
	decl := variableDecl{id: in.Result(), class: in.StorageClass(), pointer: s.pointerType(in.ResultType())}
	decl.initializer, _ = in.Initializer()
	if id, ok := in.DataType(); ok {
		decl.typ = s.dataType(id)
	}
	return s.checkVariable(decl)
}

func (s *scope) checkVariable(decl variableDecl) variableDecl {
	if decl.typ == nil {
		panic(unsupportedf("a variable without a data type cannot be translated"))
	}
	if s.modeOf(decl.class) != decl.pointer.mode {
		panic(invalidf("the storage class %s is not that of the variable's type", decl.class))
	}
	s.checkVariableSize(decl.typ.nir)
	return decl
}

func (s *scope) checkVariableSize(t *nir.Type) {
	if t.Size() > s.limits.VariableBytes {
		panic(overLimit("the size in bytes of a variable", t.Size(), nir.LimitVariableBytes, s.limits.VariableBytes))
	}
}

func (s *scope) pointerType(id spirv.ID) *spvType {
	t := s.typeOf(id)
	if t.kind != typePointer {
		panic(invalidf("the type %s is no pointer", t))
	}
	return t
}

func (d *declarer) opVariable(in spirv.Variable) { d.defineVariable(d.typedVariable(in)) }

func (d *declarer) opUntypedVariableKHR(in spirv.UntypedVariableKHR) {
	d.defineVariable(d.untypedVariable(in))
}

func (d *declarer) defineVariable(decl variableDecl) {
	if builtIn, ok := d.builtInOf(decl.id); ok {
		pointer := *decl.pointer
		pointer.pointee = 0
		pointer.elem = decl.typ
		pointer.mode = nir.ModeFunction
		d.result = global{kind: globalBuiltIn, typ: &pointer, at: uint32(builtIn)}
		return
	}
	if decl.pointer.mode == nir.ModeFunction && decl.initializer != 0 {
		d.deferToUse() // see localCopy
		return
	}
	decl.typ = d.initializedType(decl)
	v := &nir.Variable{Type: decl.typ.nir, Mode: decl.pointer.mode}
	if v.Mode&(nir.ModeFunction|nir.ModeGeneric|nir.ModeImage|nir.ModeCode) != 0 {
		panic(unsupportedf("a variable of the storage class %s cannot be translated outside a function", decl.class))
	}
	d.decorateVariable(v, decl.id)
	if block := blockOf(decl.typ); block != nil {
		d.decorateBlock(v, block)
	}
	pointer := variablePointer(decl, v)
	if v.Mode&(nir.ModeUBO|nir.ModeSSBO) != 0 && decl.typ.kind == typeArray {
		pointer = d.tabulateBuffers(decl, v)
	}
	if d.isAliasedBlock(decl) {
		v = d.shareBlock(decl, v)
	} else {
		d.variables = append(d.variables, programVariable{v, decl.typ, decl.initializer, d.at})
	}
	d.result = d.newAddress(pointer, address{variable: v})
}

// variablePointer returns the type of v's address: the declared one, with what only v knows.
func variablePointer(decl variableDecl, v *nir.Variable) *spvType {
	if v.Mode == decl.pointer.mode && v.Access&orderingAccess == 0 {
		return decl.pointer
	}
	actual := *decl.pointer
	actual.mode = v.Mode
	actual.access = v.Access & orderingAccess
	return &actual
}

// decorateVariable gives v the name and the decorations of id.
func (s *scope) decorateVariable(v *nir.Variable, id spirv.ID) {
	v.Name = s.name(id)
	for dec := range s.decorations(id) {
		switch dec.kind {
		case spirv.DecorationAlignment:
			v.Align = extraAlignment(uint64(dec.param()), v.Type)
		case spirv.DecorationAlignmentId:
			v.Align = extraAlignment(s.constUint(spirv.ID(dec.param())), v.Type)
		case spirv.DecorationDescriptorSet:
			v.Set = dec.param()
		case spirv.DecorationBinding:
			v.Binding = dec.param()
		case spirv.DecorationLinkageAttributes:
			if v.Mode != nir.ModeFunction {
				v.Name, v.Linkage = linkageOf(dec)
			}
		default:
			v.Access |= accessOf(dec)
		}
	}
}

const maxAlignment = 1 << 30

// alignment reads one from a module. LLVM's back end writes 128 as the byte -128, with its sign extended.
func alignment(word uint64) int {
	if word == 0xffffff80 {
		return 128
	}
	if word&(word-1) != 0 || word > maxAlignment {
		panic(invalidf("the alignment %d is not a power of two up to 2^30", word))
	}
	return int(word)
}

// extraAlignment returns an alignment if it is more than t has anyway, and else 0.
func extraAlignment(word uint64, t *nir.Type) uint32 {
	if align := alignment(word); align > t.Align() {
		return uint32(align)
	}
	return 0
}

func accessOf(dec decoration) nir.Access {
	switch dec.kind {
	case spirv.DecorationVolatile:
		return nir.AccessVolatile
	case spirv.DecorationCoherent:
		return nir.AccessCoherent
	case spirv.DecorationRestrict:
		return nir.AccessRestrict
	case spirv.DecorationNonReadable:
		return nir.AccessNonReadable
	case spirv.DecorationNonWritable, spirv.DecorationConstant:
		return nir.AccessNonWritable
	}
	return 0
}

func linkageOf(dec decoration) (name string, linkage nir.Linkage) {
	name, rest, _ := spirv.DecodeString(dec.params)
	switch kind := spirv.LinkageType(rest[0]); kind {
	case spirv.LinkageTypeExport:
		return name, nir.Export
	case spirv.LinkageTypeImport:
		return name, nir.Import
	case spirv.LinkageTypeLinkOnceODR:
		return name, nir.LinkOnce
	default:
		panic(unsupportedf("the linkage %s is unknown", kind))
	}
}

// initializeVariables reads the initializers of the variables that have been declared since it last ran.
func (s *scope) initializeVariables() (err error) {
	var at int
	defer s.catch(&err, &at)
	for ; s.initialized < len(s.variables); s.initialized++ {
		if v := s.variables[s.initialized]; v.initializer != 0 {
			at = v.offset
			v.Init = s.initializerOf(v)
		}
	}
	return nil
}

func (s *scope) initializerOf(v programVariable) *nir.Constant {
	g := s.constant(v.initializer)
	if g.kind == globalUndef && v.Mode != nir.ModeConstant {
		return nil
	}
	data := s.constantData(g, v.typ)
	for _, reloc := range data.Relocs {
		if reloc.Offset > v.Type.Size()-int64(s.pointerBits/8) {
			panic(invalidf("an address lies outside its constant"))
		}
	}
	return data
}

func (t *translator) opVariable(in spirv.Variable) { t.defineVariable(t.typedVariable(in)) }

func (t *translator) opUntypedVariableKHR(in spirv.UntypedVariableKHR) {
	t.defineVariable(t.untypedVariable(in))
}

func (t *translator) defineVariable(decl variableDecl) {
	if decl.class != spirv.StorageClassFunction {
		panic(invalidf("a variable inside a function cannot have the storage class %s", decl.class))
	}
	v := t.f.NewLocal("", decl.typ.nir)
	t.decorateVariable(v, decl.id)
	deref := t.b.DerefVar(v)
	t.bindAs(deref, decl.pointer)
	if decl.initializer != 0 {
		t.store(place{deref, decl.typ}, t.operand(decl.initializer), memoryAccess{})
	}
	if t.evaluating && !t.hasDecoration(decl.id, spirv.DecorationConstant) {
		if t.copies == nil {
			t.copies = localCopies{}
		}
		t.copies[v] = localCopy{decl.id, t.f.ValueBound()}
	}
}

// temporary returns a new local of the given type.
func (t *translator) temporary(name string, typ *spvType) place {
	return place{t.newLocal(name, typ.nir), typ}
}

// newLocal returns a deref of a new local variable, which can be used anywhere in the function.
func (t *translator) newLocal(name string, typ *nir.Type) nir.Value {
	t.checkVariableSize(typ)
	return t.top.DerefVar(t.f.NewLocal(name, typ))
}
