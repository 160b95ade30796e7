package vtn

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A stringPlace is where a string starts in a constant.
type stringPlace struct {
	variable *nir.Variable
	offset   int64
}

const unknownOffset = math.MinInt64

// stringSources are the places that a pointer may lead to.
type stringSources struct {
	places []stringPlace
	// guessed says that the pointer comes from outside the function or through memory, so that
	// places has every string of the module.
	guessed bool
	// changing names some memory other than a constant that the pointer may lead to, if there is any.
	changing string
}

func (s stringSources) certain() bool {
	return len(s.places) == 1 && !s.guessed && s.places[0].offset != unknownOffset
}

// A stringTracer follows a pointer back to the constants that it was made from. It is a backward
// walk of the use-def graph with a work list. Each value is visited once for each offset, and after
// a few offsets with an unknown one, so the walk ends in loops too.
type stringTracer struct {
	*scope
	locals *localStoresOf
	stringSources
	work    []stringStep
	offsets map[int][]int64 // by value: those that it has been reached with
}

// A stringStep says that the string may lie at an offset from a value.
type stringStep struct {
	nir.Value
	offset int64
}

func traceString(s *scope, locals *localStoresOf, pointer operand) stringSources {
	tracer := stringTracer{scope: s, locals: locals, offsets: map[int][]int64{}}
	if mode := pointer.typ.mode; mode&(nir.ModeConstant|nir.ModeGlobal|nir.ModeGeneric) == 0 {
		tracer.changing = fmt.Sprintf("one in %s memory", mode)
	}
	tracer.follow(pointer.Value, 0)
	for len(tracer.work) > 0 && tracer.changing == "" {
		step := tracer.work[len(tracer.work)-1]
		tracer.work = tracer.work[:len(tracer.work)-1]
		tracer.visit(step.Value, step.offset)
	}
	if tracer.changing != "" {
		return tracer.stringSources
	}
	if tracer.guessed {
		tracer.places = append(tracer.places, s.allStrings()...)
	}
	if len(tracer.places) == 0 {
		tracer.changing = "a null pointer"
	}
	s.spendOnStrings(len(tracer.places))
	seen := map[stringPlace]bool{}
	tracer.places = slices.DeleteFunc(tracer.places, func(p stringPlace) bool {
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
	return tracer.stringSources
}

func (t *stringTracer) follow(v nir.Value, offset int64) {
	const mostOffsets = 16 // a loop that advances the pointer would give no end of them
	t.spendOnStrings(1)
	seen := t.offsets[v.ID()]
	if len(seen) >= mostOffsets {
		offset = unknownOffset
	}
	if !slices.Contains(seen, offset) {
		t.offsets[v.ID()] = append(seen, offset)
		t.work = append(t.work, stringStep{v, offset})
	}
}

func (t *stringTracer) visit(v nir.Value, offset int64) {
	switch v.Op() {
	case nir.DerefVar:
		if !isConstantData(v.Var()) {
			t.changing = fmt.Sprintf("the %s variable %q", v.Mode(), v.Var().Name)
		}
		t.places = append(t.places, stringPlace{v.Var(), offset})
	case nir.DerefCast, nir.DerefConvert:
		t.follow(v.Src(0), offset)
	case nir.DerefArray, nir.DerefPtrAsArray, nir.DerefStruct:
		t.follow(v.Src(0), advance(offset, v))
	case nir.BCSel:
		t.follow(v.Src(2), offset)
		t.follow(v.Src(1), offset)
	case nir.Phi:
		for _, src := range v.Srcs() {
			t.follow(src, offset)
		}
	case nir.LoadDeref:
		t.visitLoad(v.Src(0), offset)
	case nir.Const, nir.Undef: // no string, so printf cannot be given it
	default:
		t.guessed = true
	}
}

func isConstantData(v *nir.Variable) bool {
	readOnly := v.Mode == nir.ModeConstant || v.Mode == nir.ModeGlobal && v.Access&nir.AccessNonWritable != 0
	return readOnly && v.Linkage != nir.Import
}

// advance adds to an offset the bytes that a deref steps from its parent.
func advance(offset int64, deref nir.Value) int64 {
	parent := deref.Src(0).Type()
	if offset == unknownOffset {
		return offset
	}
	if deref.Op() == nir.DerefStruct {
		return offset + parent.Fields()[deref.Field()].Offset
	}
	index, ok := deref.Src(1).Int()
	switch {
	case !ok:
		return unknownOffset
	case deref.Op() == nir.DerefArray:
		return offset + index*parent.Stride()
	}
	return offset + index*parent.Size()
}

// localStores has what is stored in a local variable, unless its address is put to other uses.
type localStores struct {
	values  []nir.Value
	escapes bool
}

// A localStoresOf has the localStores of each variable of a function, once one is asked for.
type localStoresOf struct {
	f       *nir.Func
	byIndex []localStores
}

func (l *localStoresOf) get(v *nir.Variable) localStores {
	if l.byIndex == nil {
		l.byIndex = storesToLocals(l.f)
	}
	return l.byIndex[v.Index()]
}

// visitLoad sees through the variables in which unoptimized code keeps every pointer.
func (t *stringTracer) visitLoad(from nir.Value, offset int64) {
	if from.Mode() == nir.ModeKernelInput {
		t.changing = "a kernel's argument"
		return
	}
	local := wholeLocal(from)
	if local == nil || t.locals.get(local).escapes {
		t.guessed = true
		return
	}
	for _, value := range t.locals.get(local).values {
		t.follow(value.Current(), offset)
	}
}

// wholeLocal returns the local variable that v points to, perhaps through one cast, or nil.
func wholeLocal(v nir.Value) *nir.Variable {
	if v.Op() == nir.DerefCast {
		v = v.Src(0)
	}
	if v.Op() != nir.DerefVar || v.Mode() != nir.ModeFunction {
		return nil
	}
	return v.Var()
}

func storesToLocals(f *nir.Func) []localStores {
	stores := make([]localStores, len(f.Locals()))
	for v := range f.Values() {
		for i, src := range v.Srcs() {
			local := wholeLocal(src)
			switch {
			case local == nil, v.Op() == nir.LoadDeref, v.Op() == nir.DerefCast && src.Op() == nir.DerefVar:
			case v.Op() == nir.StoreDeref && i == 0:
				stores[local.Index()].values = append(stores[local.Index()].values, v.Src(1))
			default:
				stores[local.Index()].escapes = true
			}
		}
	}
	return stores
}

// stringLiterals is what the printf calls of a whole module share.
type stringLiterals struct {
	once   sync.Once
	places []stringPlace
	spent  atomic.Int64
}

// spendOnStrings counts work that grows with the number of calls times the number of strings.
func (s *scope) spendOnStrings(n int) {
	if spent := s.literals.spent.Add(int64(n)); spent > s.limits.Instructions {
		panic(overLimit("the work of finding the strings that printf may print", spent, nir.LimitInstructions, s.limits.Instructions))
	}
}

// bytesOf returns the content of a constant without the zeros at its end.
func (s *scope) bytesOf(v *nir.Variable) []byte {
	if s.initialized < len(s.variables) { // only in a library, which one goroutine reads
		if err := s.initializeVariables(); err != nil {
			panic(err)
		}
	}
	if v.Init == nil {
		return nil
	}
	return v.Init.Bytes
}

// copyString counts text as the instructions that take as much memory.
func (s *scope) copyString(text []byte) string {
	const instructionBytes = 32
	s.spendOnStrings(len(text) / instructionBytes)
	return string(text)
}

func (s *scope) contentOf(v *nir.Variable) string { return s.copyString(s.bytesOf(v)) }

// stringAt returns the string that starts at a known place.
func (s *scope) stringAt(p stringPlace) string {
	if p.offset < 0 || p.offset >= p.variable.Type.Size() {
		panic(invalidf("a string for printf starts outside the constant %q", p.variable.Name))
	}
	data := s.bytesOf(p.variable)
	text, _, _ := bytes.Cut(data[min(p.offset, int64(len(data))):], []byte{0})
	return s.copyString(text)
}

// allStrings returns the start of each constant that holds characters, and each other place in
// one that the module names by constant indices.
func (s *scope) allStrings() []stringPlace {
	s.literals.once.Do(func() {
		pointers := map[spirv.ID]stringPlace{}
		for at := uint32(spirv.HeaderWords); int(at) < len(s.binary.Words); at += uint32(len(s.inst(at))) {
			in := s.inst(at)
			if place, ok := s.placeOf(in, pointers); ok {
				pointers[in.Result()] = place
				s.literals.places = append(s.literals.places, place)
			}
		}
	})
	return s.literals.places
}

// placeOf returns the place in a constant of characters that in points to, given the earlier pointers.
func (s *scope) placeOf(in spirv.Inst, pointers map[spirv.ID]stringPlace) (place stringPlace, ok bool) {
	switch op := in.Op(); {
	case in.Check() != nil:
	case op == spirv.OpVariable, op == spirv.OpUntypedVariableKHR, op == spirv.OpSpecConstantOp:
		place, ok = s.constantPlace(in.Result())
	case op == spirv.OpBitcast, op == spirv.OpPtrCastToGeneric:
		place, ok = pointers[spirv.ID(in.Operands()[0])]
	case slices.ContainsFunc(accessChains[:], func(rule chainRule) bool { return rule.op == op }):
		ids := spirv.IDs(in.Operands())
		place, ok = pointers[ids[0]]
		if !ok && len(ids) > 1 { // an untyped chain starts with a type
			place, ok = pointers[ids[1]]
		}
		if ok {
			character, _ := s.tryConstUint(ids[len(ids)-1])
			place.offset += int64(character)
		}
	}
	return place, ok && 0 <= place.offset && place.offset < place.variable.Type.Size()
}

func (s *scope) constantPlace(id spirv.ID) (stringPlace, bool) {
	slot := s.slots.get(id)
	if slot == 0 {
		return stringPlace{}, false
	}
	g := &s.globals[slot-1]
	if g.kind == undeclared {
		s.declare(slot - 1)
	}
	if g.kind != globalAddress {
		return stringPlace{}, false
	}
	a := s.addresses[g.at]
	return stringPlace{a.variable, a.addend}, a.variable != nil && isConstantData(a.variable) && holdsCharacters(a.variable.Type)
}

// holdsCharacters reports whether t is an array of bytes, or may contain one.
func holdsCharacters(t *nir.Type) bool {
	for t.Kind() == nir.KindArray {
		t = t.Elem()
	}
	return t == nir.IntType(8) || t.Kind() == nir.KindStruct
}
