package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An spvType is a SPIR-V type: a NIR type, and what NIR has no need to know.
type spvType struct {
	kind  typeKind
	shape nir.Shape // of its values; zero for aggregates, which live in memory
	// width is the declared size of an integer, or of a vector's integers, if NIR has no such size.
	width uint8
	// strided marks a matrix or one of its columns whose layout the struct around it gives, and arrays of them.
	strided  bool
	rowMajor bool
	mode     nir.Mode   // of a pointer
	pointee  spirv.ID   // of a pointer, unless it is untyped; looked up late, as it may contain the pointer
	access   nir.Access // of a pointer: what decorations say of the memory that it leads to
	stride   uint32     // of a pointer or an array: its ArrayStride, or 0
	buffers  nir.Mode   // of a pointer to an array of buffers: their mode

	block, bufferBlock bool // a struct has these decorations
	restrict           bool // every member of a block has this one

	nir     *nir.Type  // nil for void and function types
	elem    *spvType   // of a vector, matrix or array; a function's result; a pointee that has no id
	members []*spvType // of a struct; a function's parameters
	decl    spirv.Inst // the instruction that declares it

	memberAccess []nir.Access // of a struct, if any member is volatile or coherent
	footprint                 // under Vulkan's memory model
}

type typeKind uint8

const (
	typeVoid typeKind = iota + 1
	typeBool
	typeInt
	typeFloat
	typeBFloat // a bfloat16, which NIR has as an integer
	typePointer
	typeOpaque // one or more handles; decl tells which sort
	typeVector
	typeFunction
	typeMatrix
	typeArray
	typeStruct
)

func (t *spvType) isAggregate() bool { return t.kind >= typeMatrix }

func (t *spvType) isNumber() bool {
	return t.kind == typeInt || t.kind == typeFloat || t.kind == typeBFloat
}

// isPlain reports whether NIR has t's values as they are.
func (t *spvType) isPlain() bool { return t.kind < typeMatrix && t.width == 0 }

// scalar returns a vector's element type, and any other type as it is.
func (t *spvType) scalar() *spvType {
	if t.kind == typeVector {
		return t.elem
	}
	return t
}

// length returns the number of members, elements or lanes; 1 for a scalar.
func (t *spvType) length() int64 {
	switch {
	case t.kind == typeStruct:
		return int64(len(t.members))
	case t.kind == typeMatrix && t.rowMajor:
		return t.nir.Elem().Len()
	case t.isAggregate() || t.strided:
		return t.nir.Len()
	case t.isWide():
		return int64(t.shape.Lanes() / 2)
	}
	return int64(t.shape.Lanes())
}

// member returns the type of the i'th member, element or lane.
func (t *spvType) member(i int64) *spvType {
	if t.kind == typeStruct {
		return t.members[i]
	}
	return t.elem
}

func (t *spvType) String() string {
	if t.nir == nil || t.kind == typeOpaque || t.width != 0 {
		return t.decl.Op().String()
	}
	return t.nir.String()
}

// typeOf returns the type that id declares.
func (s *scope) typeOf(id spirv.ID) *spvType {
	if i := s.slots.get(id) - 1; uint(i) < uint(len(s.globals)) && s.globals[i].kind == globalType {
		return s.globals[i].typ
	}
	return s.declareType(id)
}

func (s *scope) declareType(id spirv.ID) *spvType {
	g := s.global(id)
	if g.kind != globalType {
		panic(invalidf("%s is not a type", s.describe(id)))
	}
	return g.typ
}

// dataType is typeOf for a type that objects can have.
func (s *scope) dataType(id spirv.ID) *spvType {
	t := s.typeOf(id)
	if t.nir == nil {
		panic(invalidf("no object can have the type %s", t))
	}
	return t
}

// pointeeOf returns what a pointer type points to, or nil if it is untyped or that is no object.
func (s *scope) pointeeOf(pointer *spvType) *spvType {
	if pointer.pointee == 0 {
		return pointer.elem
	}
	if t := s.typeOf(pointer.pointee); t.nir != nil {
		return t
	}
	return nil
}

func (d *declarer) resultType() *spvType { return d.dataType(d.in.ResultType()) }

func (d *declarer) defineType(t spvType) {
	t.decl = d.in
	if t.nir != nil {
		t.shape = t.nir.Shape()
		if depth := int64(t.nir.Depth()); depth > d.limits.Nesting {
			panic(overLimit("the depth of the type", depth, nir.LimitNesting, d.limits.Nesting))
		}
		if !d.kernel {
			t.measure()
		}
	}
	d.result = global{kind: globalType, typ: &t}
}

// defineOpaque declares a type whose values are handles: one, or for a sampled image two.
func (d *declarer) defineOpaque(name string, handles int) {
	d.defineType(spvType{kind: typeOpaque, nir: nir.VectorType(nir.OpaqueType(name, d.pointerBits), handles)})
}

func (d *declarer) opTypeVoid(spirv.TypeVoid) { d.defineType(spvType{kind: typeVoid}) }

func (d *declarer) opTypeBool(spirv.TypeBool) {
	d.defineType(spvType{kind: typeBool, nir: nir.BoolType()})
}

func (d *declarer) opTypeInt(in spirv.TypeInt) {
	switch width := in.Width(); {
	case width == 0:
		panic(invalidf("an integer has no bits"))
	case width > 128:
		panic(unsupportedf("integers of %d bits cannot be translated; 128 is the most", width))
	default:
		t := spvType{kind: typeInt, nir: intContainer(int(width))}
		if t.nir.Shape().Bits() != int(width) {
			t.width = uint8(width)
		}
		d.defineType(t)
	}
}

func (d *declarer) opTypeFloat(in spirv.TypeFloat) {
	switch encoding, encoded := in.FloatingPointEncoding(); {
	case !encoded:
		d.defineType(spvType{kind: typeFloat, nir: nir.FloatType(int(in.Width()))})
	case encoding != spirv.FPEncodingBFloat16KHR:
		panic(unsupportedf("the floating-point encoding %s cannot be translated", encoding))
	case in.Width() != 16:
		panic(invalidf("a bfloat16 cannot have %d bits", in.Width()))
	default:
		d.defineType(spvType{kind: typeBFloat, nir: nir.IntType(16)})
	}
}

// A vector of one lane, which compilers emit, is a scalar to NIR.
func (d *declarer) opTypeVector(in spirv.TypeVector) {
	elem := d.dataType(in.ComponentType())
	if elem.kind > typePointer || in.ComponentCount() == 0 {
		panic(invalidf("a vector cannot have %d lanes of %s", in.ComponentCount(), elem))
	}
	lanes := int64(in.ComponentCount()) * int64(elem.shape.Lanes())
	if lanes > nir.MaxLanes {
		panic(unsupportedf("vectors of %d lanes of %s cannot be translated", in.ComponentCount(), elem))
	}
	d.defineType(spvType{kind: typeVector, nir: nir.VectorType(elem.nir.Scalar(), int(lanes)), elem: elem, width: elem.width})
}

func (d *declarer) opTypeArray(in spirv.TypeArray) {
	length := d.constUint(in.Length())
	d.defineArray(d.dataType(in.ElementType()), int64(min(length, 1<<62)))
}

func (d *declarer) opTypeRuntimeArray(in spirv.TypeRuntimeArray) {
	d.defineArray(d.dataType(in.ElementType()), 0)
}

// An array of matrices may have a stride that only fits the layout which the struct around it gives them.
// Its values, which lie outside that struct, then need more room.
func (d *declarer) defineArray(elem *spvType, length int64) {
	declared := d.arrayStride()
	stride := int64(declared)
	if stride < elem.end && holdsMatrices(elem) {
		stride = 0
	}
	d.defineType(spvType{kind: typeArray, nir: nir.ArrayType(elem.nir, length, stride), elem: elem, stride: declared})
}

// holdsMatrices reports whether t is a matrix, or an array of them.
func holdsMatrices(t *spvType) bool {
	for t.kind == typeArray {
		t = t.elem
	}
	return t.kind == typeMatrix
}

// arrayStride returns that of the type being declared, or 0.
func (d *declarer) arrayStride() uint32 {
	if dec, ok := d.decoration(d.in.Result(), spirv.DecorationArrayStride); ok {
		return dec.param()
	}
	return 0
}

func (d *declarer) opTypeStruct(in spirv.TypeStruct) {
	id, ids := in.Result(), d.continued(d.at, in.MemberTypes(), spirv.OpTypeStructContinuedINTEL)
	members, fields := make([]*spvType, len(ids)), make([]nir.Field, len(ids))
	for i, member := range ids {
		members[i] = d.dataType(member)
		fields[i].Type = members[i].nir
	}
	for _, note := range d.notesOn(id) {
		if name := spirv.MemberName(note); note.Op() == spirv.OpMemberName && uint(name.Member()) < uint(len(fields)) {
			fields[name.Member()].Name = name.Name()
		}
	}
	t := spvType{kind: typeStruct, members: members, memberAccess: d.memberAccess(id, len(members))}
	t.block, t.bufferBlock = d.hasDecoration(id, spirv.DecorationBlock), d.hasDecoration(id, spirv.DecorationBufferBlock)
	t.restrict = (t.block || t.bufferBlock) && d.membersAreRestrict(id, len(members))
	t.nir = d.explicitLayout(id, members, fields)
	if t.nir == nil {
		t.nir = nir.StructType(d.name(id), fields, d.hasDecoration(id, spirv.DecorationCPacked))
	}
	d.defineType(t)
}

// A struct without a body can only be pointed to.
func (d *declarer) opTypeOpaque(in spirv.TypeOpaque) {
	d.defineType(spvType{kind: typeStruct, nir: nir.StructType(in.Name(), nil, false)})
}

func (d *declarer) opTypePointer(in spirv.TypePointer) { d.definePointer(in.StorageClass(), in.Type()) }

func (d *declarer) opTypeUntypedPointerKHR(in spirv.TypeUntypedPointerKHR) {
	d.definePointer(in.StorageClass(), 0)
}

func (d *declarer) definePointer(class spirv.StorageClass, pointee spirv.ID) {
	mode := d.modeOf(class)
	d.defineType(spvType{kind: typePointer, nir: nir.PointerType(mode, d.pointerBits), mode: mode, pointee: pointee, stride: d.arrayStride()})
}

var storageModes = [...]struct {
	class spirv.StorageClass
	mode  nir.Mode
}{
	{spirv.StorageClassFunction, nir.ModeFunction},
	{spirv.StorageClassCrossWorkgroup, nir.ModeGlobal},
	{spirv.StorageClassWorkgroup, nir.ModeShared},
	{spirv.StorageClassGeneric, nir.ModeGeneric},
	{spirv.StorageClassInput, nir.ModeFunction}, // a built-in is copied to a local when its address matters
	{spirv.StorageClassPrivate, nir.ModePrivate},
	{spirv.StorageClassUniform, nir.ModeUBO},
	{spirv.StorageClassStorageBuffer, nir.ModeSSBO},
	{spirv.StorageClassPushConstant, nir.ModePushConst},
	{spirv.StorageClassPhysicalStorageBuffer, nir.ModeGlobal},
	{spirv.StorageClassImage, nir.ModeImage},
	{spirv.StorageClassCodeSectionINTEL, nir.ModeCode},
	{spirv.StorageClassDeviceOnlyALTERA, nir.ModeGlobal},
	{spirv.StorageClassHostOnlyALTERA, nir.ModeGlobal},
}

func (m *Module) modeOf(class spirv.StorageClass) nir.Mode {
	if class == spirv.StorageClassUniformConstant {
		if m.kernel {
			return nir.ModeConstant
		}
		return nir.ModeUniform
	}
	for _, row := range storageModes {
		if row.class == class {
			return row.mode
		}
	}
	panic(unsupportedf("the storage class %s cannot be translated", class))
}

func (d *declarer) opTypeFunction(in spirv.TypeFunction) {
	t := spvType{kind: typeFunction, elem: d.typeOf(in.ReturnType()), members: make([]*spvType, len(in.ParameterTypes()))}
	if t.elem.kind == typeFunction {
		panic(invalidf("a function cannot return a function"))
	}
	for i, param := range in.ParameterTypes() {
		t.members[i] = d.dataType(param)
	}
	d.defineType(t)
}

func (d *declarer) opTypeEvent(spirv.TypeEvent) { d.defineOpaque("event_t", 1) }
