package nir

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/printf"
)

// A decoder reads the payload of the binary form. It keeps the first error and from then on reads
// zeros. It checks no more than memory safety needs, and leaves the rest to the validator.
type decoder struct {
	version uint32
	data    []byte
	at      int
	err     error
	budget  budget

	strings []string
	types   []*Type // nil first
	forms   []form
	ops     map[string]Op
	shader  *Shader

	arena Arena
	// Which entry of the current function's tables stands for each of the shader's types, variables and so on.
	typeUses, varUses, funcUses, stringUses, printfUses []use
}

func (d *decoder) refuse(kind error, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%w binary IR at byte %d: %s", kind, d.at, fmt.Sprintf(format, args...))
	}
	d.at = len(d.data)
}

func (d *decoder) fail(problem string) { d.refuse(ErrInvalid, "%s", problem) }

func (d *decoder) unknown(what, name string) {
	d.refuse(ErrUnsupported, "this release has no %s %q", what, clip(name))
}

func (d *decoder) withinLimit(err error) {
	if err != nil && d.err == nil {
		d.err = fmt.Errorf("binary IR is %w at byte %d: %w", ErrLimit, d.at, err)
		d.at = len(d.data)
	}
}

func (d *decoder) uint() uint64 {
	if d.at < len(d.data) && d.data[d.at] < 0x80 {
		d.at++
		return uint64(d.data[d.at-1])
	}
	n, size := binary.Uvarint(d.data[d.at:])
	d.at += max(size, 0)
	if size <= 0 {
		d.fail("a number is cut off or too long")
	}
	return n
}

func (d *decoder) int() int64 {
	n := d.uint()
	return int64(n>>1) ^ -int64(n&1)
}

func (d *decoder) upTo(greatest uint64) uint64 {
	n := d.uint()
	if n > greatest {
		d.fail("a number is out of range")
		return 0
	}
	return n
}

func (d *decoder) uint32() uint32 { return uint32(d.upTo(math.MaxUint32)) }

// count reads how many things follow that take at least size bytes each, so that no claim costs more than the file backs.
func (d *decoder) count(size int) int { return int(d.upTo(uint64((len(d.data) - d.at) / size))) }

// bytes returns a view of the input.
func (d *decoder) bytes(n int) []byte {
	if n > len(d.data)-d.at {
		d.fail("bytes are cut off")
		return nil
	}
	d.at += n
	return d.data[d.at-n : d.at]
}

// pick returns the n'th item, or after failing the zero value.
func pick[T any](d *decoder, items []T, n uint64) (item T) {
	if n >= uint64(len(items)) {
		d.fail("a number names nothing")
		return item
	}
	return items[n]
}

func (d *decoder) string() string { return pick(d, d.strings, d.uint()) }

// typeRef returns some type even after an error.
func (d *decoder) typeRef() *Type {
	if t := pick(d, d.types, d.uint()); t != nil {
		return t
	}
	d.fail("a type is missing")
	return BoolType()
}

func (d *decoder) enum(e *enum) (value uint32) {
	text := d.string()
	if e.set && text == "none" {
		return 0
	}
	for name := range strings.SplitSeq(text, "|") {
		i := slices.Index(e.names, name)
		switch {
		case i < 0 || !e.set && name != text || value&(1<<i) != 0:
			d.unknown("value", text)
			return 0
		case e.set:
			value |= 1 << i
		default:
			value = uint32(i)
		}
	}
	return value
}

func (d *decoder) payload() *Shader {
	d.stringTable()
	d.types = make([]*Type, 1+d.count(1))
	for i, all := 1, d.types; i < len(all); i++ {
		d.types = all[:i]
		all[i] = d.typeEntry()
		d.types = all
		d.withinLimit(d.budget.nesting(all[i].Depth()))
	}
	d.forms = make([]form, d.count(6))
	for i := range d.forms {
		d.formEntry(&d.forms[i])
	}
	d.shaderSection()
	if d.at != len(d.data) {
		d.fail("bytes follow the shader")
	}
	return d.shader
}

// stringTable copies all strings at once.
func (d *decoder) stringTable() {
	size := d.count(1)
	d.strings = make([]string, d.count(1))
	start := d.at
	all := string(d.data[start:min(start+size, len(d.data))])
	for i := range d.strings {
		s := d.bytes(d.count(1))
		if end := d.at - start; end <= len(all) {
			d.strings[i] = all[end-len(s) : end]
		}
	}
	if d.at != start+size {
		d.fail("the strings do not have the size that is stated")
	}
}

func (d *decoder) typeEntry() *Type {
	switch tag := d.uint(); tag {
	case tagBool:
		return BoolType()
	case tagInt:
		return IntType(d.bitSize(ClassInt))
	case tagFloat:
		return FloatType(d.bitSize(ClassFloat))
	case tagPointer:
		if bits, mode := d.bitSize(ClassDeref), Mode(d.enum(&modeEnum)); mode.single() {
			return PointerType(mode, bits)
		}
	case tagOpaque:
		bits := d.bitSize(ClassDeref)
		return OpaqueType(d.string(), bits)
	case tagVector:
		if elem, lanes := d.typeRef(), d.upTo(MaxLanes); elem.shape.lanes == 1 && lanes > 0 {
			return VectorType(elem, int(lanes))
		}
	case tagArray:
		return ArrayType(d.typeRef(), int64(d.upTo(math.MaxInt64)), int64(d.upTo(math.MaxInt64)))
	case tagStruct:
		name := d.string()
		size := int64(d.upTo(maxSize))
		align := d.uint32()
		if fields := d.fields(); align != 0 && checkAlign(align) == nil {
			return ExplicitStructType(name, fields, size, int(align))
		}
	}
	d.fail("a type is malformed")
	return BoolType()
}

func (d *decoder) bitSize(class Class) int {
	if bits := uint8(d.upTo(64)); class.admits(bits) {
		return int(bits)
	}
	d.fail("a type has a bad bit size")
	return 32
}

func (d *decoder) fields() []Field {
	fields := make([]Field, d.count(3))
	for i := range fields {
		fields[i] = Field{d.string(), d.typeRef(), int64(d.upTo(maxSize))}
	}
	return fields
}

// pointersTo returns n zero objects that share an allocation.
func pointersTo[T any](n int) []*T {
	if n == 0 {
		return nil
	}
	objects, pointers := make([]T, n), make([]*T, n)
	for i := range objects {
		pointers[i] = &objects[i]
	}
	return pointers
}

func (d *decoder) shaderSection() {
	s := new(Shader)
	d.shader = s
	decodeAttrs(d, shaderAttrs, s)
	s.Printfs = pointersTo[printf.Info](d.count(2))
	s.Vars = pointersTo[Variable](d.count(5))
	s.Funcs = pointersTo[Func](d.count(5))
	s.Entries = pointersTo[Entry](d.count(4))
	d.typeUses, d.stringUses = make([]use, len(d.types)), make([]use, len(d.strings))
	d.varUses = make([]use, len(s.Vars))
	d.funcUses = make([]use, len(s.Funcs))
	d.printfUses = make([]use, len(s.Printfs))
	for _, info := range s.Printfs {
		info.Strings = d.string()
		decodeAttrs(d, printfAttrs, info)
	}
	for _, v := range s.Vars {
		v.Mode = Mode(d.enum(&modeEnum))
		d.variable(v)
		d.initializer(v)
	}
	for _, f := range s.Funcs {
		d.function(f)
	}
	for _, e := range s.Entries {
		d.entry(e)
	}
}

func (d *decoder) variable(v *Variable) {
	v.Name = d.string()
	v.Type = d.typeRef()
	d.withinLimit(d.budget.variable(v.Type))
	decodeAttrs(d, variableAttrs, v)
}

func (d *decoder) initializer(v *Variable) {
	n := d.count(1)
	if n == 0 {
		return
	}
	data := d.bytes(n - 1)
	d.withinLimit(d.budget.constant(data))
	if d.err != nil {
		return
	}
	v.Init = &Constant{Bytes: slices.Clone(data)}
	for range d.count(3) {
		r := Reloc{Offset: int64(d.upTo(maxSize))}
		if target := d.uint(); target&1 != 0 {
			r.Func = pick(d, d.shader.Funcs, target>>1)
		} else {
			r.Var = pick(d, d.shader.Vars, target>>1)
		}
		decodeAttrs(d, relocAttrs, &r)
		v.Init.Relocs = append(v.Init.Relocs, r)
	}
}

func (d *decoder) entry(e *Entry) {
	e.Name = d.string()
	e.Func = pick(d, d.shader.Funcs, d.uint())
	decodeAttrs(d, entryAttrs, e)
	for range d.count(2) {
		arg := Arg{Var: pick(d, d.shader.Vars, d.uint())}
		decodeAttrs(d, argAttrs, &arg)
		e.Args = append(e.Args, arg)
	}
}

func decodeAttrs[T any](d *decoder, attrs []attr[T], of *T) {
	for n := d.uint(); n != 0; n = d.uint() {
		name := pick(d, d.strings, n-1)
		if i := slices.IndexFunc(attrs, func(a attr[T]) bool { return a.name == name }); i >= 0 {
			attrs[i].slot(of).decode(d)
		} else {
			d.unknown("attribute", name)
		}
	}
}

func (s flagSlot) decode(*decoder)      { *s.at = true }
func (s stringSlot) decode(d *decoder)  { *s.at = d.string() }
func (s typeSlot) decode(d *decoder)    { *s.at = d.typeRef() }
func (s enumSlot[T]) decode(d *decoder) { *s.at = T(d.enum(s.enum)) }
func (s dimsSlot) decode(d *decoder)    { *s.at = [3]uint32{d.uint32(), d.uint32(), d.uint32()} }

func (s numberSlot[T]) decode(d *decoder) {
	n := d.int()
	*s.at = T(n)
	if int64(*s.at) != n {
		d.fail("an attribute is out of range")
	}
}

func (s offsetSlot) decode(d *decoder) {
	s.numberSlot.decode(d)
	*s.placed = true
}

func (s listSlot) decode(d *decoder) {
	*s.at = make([]int, d.count(1))
	for i := range *s.at {
		(*s.at)[i] = int(d.upTo(math.MaxInt32))
	}
}
