package nir

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/printf"
)

// everyOp returns a shader with one instruction of each op that the table alone describes, with
// all its flags and indices set. It is not valid.
func everyOp() *Shader {
	f := NewFunc("f", 64)
	s := &Shader{
		PointerBits: 64, Funcs: []*Func{f}, Printfs: []*printf.Info{{Strings: "a\x00"}, {Strings: "b\x00"}},
		Vars: []*Variable{{Name: "v", Mode: ModeGlobal, Type: IntType(8)}},
	}
	words := [...]uint32{
		holdsNumber: 1 << 31, holdsSigned: 1 << 31, holdsBool: 1, holdsOp: uint32(IAdd), holdsType: f.encodeType(ArrayType(FloatType(32), 3, 8)),
		holdsVar: f.encodeVar(s.Vars[0]), holdsFunc: f.encodeFunc(f), holdsString: f.encodeString("a \"b\"\n"), holdsPrintf: f.encodePrintf(s.Printfs[1]),
	}
	b := AtEnd(f.NewBlock())
	x := b.Undef(ShapeOf(32, 1))
	for op := range Ops() {
		info := &ops[op]
		if info.kind == kindTerminator || op == Const || op == Phi {
			continue
		}
		var data []uint32
		for _, id := range info.indices {
			word := words[indexInfos[id].holds]
			if e := indexInfos[id].enum; e != nil {
				word = uint32(len(e.names) - 1)
				if e.set {
					word = 1 << word
				}
			}
			data = append(data, word)
		}
		shape, srcs := x.Shape(), len(info.srcs)
		if info.result.class == 0 {
			shape = Shape{}
		}
		if info.rest.class != 0 {
			srcs++
		}
		b.emit(op, shape, slices.Repeat([]Value{x}, srcs), data...).instr().flags = info.flags
	}
	b.Return()
	return s
}

// describe lists what s holds without the help of the printer.
func describe(s *Shader) (lines []string) {
	for v := range s.Funcs[0].Values() {
		line := []string{v.Op().String(), v.Shape().String(), v.Flags().String(), decimal(uint32(v.NumSrcs()))}
		for index := range v.Indices() {
			line = append(line, index.Name, decimal(index.Number), index.Text, decimal(uint32(slices.Index(s.Printfs, index.Printf))))
			line = append(line, decimal(uint32(slices.Index(s.Vars, index.Var))), decimal(uint32(slices.Index(s.Funcs, index.Func))))
			if index.Type != nil {
				line = append(line, index.Type.String(), decimal(uint32(index.Type.Stride())))
			}
		}
		lines = append(lines, strings.Join(line, " "))
	}
	return lines
}

func TestEveryOpSurvivesBothForms(t *testing.T) {
	s := everyOp()
	p := readText([]byte(s.String()), Limits{})
	if p.err != nil {
		t.Fatalf("%v in:\n%s", p.err, s)
	}
	if diff := cmp.Diff(describe(s), describe(p.shader)); diff != "" {
		t.Errorf("text (-want +got):\n%s", diff)
	}
	d := decoder{version: binaryVersion, data: appendPayload(nil, s), budget: budget{Limits: Limits{}.OrDefault()}}
	loaded := d.payload()
	if d.err != nil {
		t.Fatal(d.err)
	}
	if diff := cmp.Diff(describe(s), describe(loaded)); diff != "" {
		t.Errorf("binary (-want +got):\n%s", diff)
	}
}

// Both forms store names, so a name must be one word and mean one thing.
func TestNamesAreWords(t *testing.T) {
	check := func(names []string) {
		for i, name := range names {
			if s := (scanner{text: name}); name == "" || s.word() != name || slices.Index(names, name) != i || name != strings.ToLower(name) {
				t.Errorf("%q is repeated or is no word in lower case", name)
			}
		}
	}
	names := []string{"block", "if", "loop", "break", "continue", "decl_var", "loc"}
	for _, info := range ops[1:] {
		var indices []string
		for _, id := range info.indices {
			indices = append(indices, indexInfos[id].name)
			if indexInfos[id].enum != nil {
				check(indexInfos[id].enum.names)
			}
		}
		check(indices)
		names = append(names, info.name)
	}
	check(names)
}

// The forms carry these by hand. Whoever adds a field has to decide whether they carry it too.
func TestPrivateFieldsAreKnownToTheForms(t *testing.T) {
	for typ, want := range map[reflect.Type]string{
		reflect.TypeFor[Type]():       "kind shape code mode align depth size len stride elem name fields fingerprint",
		reflect.TypeFor[instr]():      "op shape flags nsrc args block prev next",
		reflect.TypeFor[block]():      "first last prev next merge cont hints removed",
		reflect.TypeFor[rareTables](): "strings printfs positions pos",
		reflect.TypeFor[Variable]():   "slot",
		reflect.TypeFor[Func]():       "pointerBits firstBlock lastBlock flowEdits valueEdits instrs words blocks swizzles locals globals callees types rare tree arena",
	} {
		var got []string
		for field := range typ.Fields() {
			if !field.IsExported() {
				got = append(got, field.Name)
			}
		}
		if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
			t.Errorf("the private fields of %s (-known +found):\n%s", typ, diff)
		}
	}
}

func TestRecordSizes(t *testing.T) {
	if instr, block := unsafe.Sizeof(instr{}), unsafe.Sizeof(block{}); instr != 24 || block != 28 {
		t.Errorf("an instruction takes %d bytes and a block %d", instr, block)
	}
	if size := unsafe.Sizeof(Value{}); size > 24 {
		t.Errorf("a Value takes %d bytes", size)
	}
}
