package vtn

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A scope holds a module's declarations as they come out under one set of options.
//
// A declaration is read when it is first needed, so ids may be used before they are defined.
// Before bodies are built in parallel all are read, and from then on only what mu guards changes.
type scope struct {
	Module  // a copy, which saves each look-up a step
	options Options
	globals []global // parallel to Module.globals
	depth   int64    // of declarations that wait for another

	wentParallel bool
	floats       floatControls // of the kernels being translated

	// What does not fit in a global.
	lanes     []uint64
	members   [][]global
	addresses []address
	refusals  []*Error
	texts     []string

	variables     []programVariable // in the order in which they were declared
	initialized   int               // how many of them have their initializer
	workgroupSize global            // the constant that is decorated WorkgroupSize, if any
	aliasedBlocks *nir.Variable     // see shareBlock
	bufferAccess  nir.Access        // see accessThrough

	literals stringLiterals
	spent    atomic.Int64 // see spend

	mu            sync.Mutex
	funcs         []declaredFunc // parallel to Module.functions
	reached       []int          // declared functions whose bodies are still to be built
	imports       map[builtinKey]importedBuiltin
	constantVars  map[global]*nir.Variable
	constantBytes int64
}

// A global is what a module-level id stands for.
type global struct {
	typ  *spvType // the type that it is, or has
	at   uint32   // an index; the kind says into what
	kind globalKind
}

type globalKind uint8

const (
	undeclared globalKind = iota
	declaring
	globalRefused   // using it is the error refusals[at]
	globalType      // typ
	globalLanes     // a constant scalar or vector, from lanes[at] on
	globalNull      // a constant of all zeros
	globalUndef     // OpUndef
	globalAggregate // a constant array or struct: members[at]
	globalAddress   // a variable, or a constant pointer: addresses[at]
	globalBuiltIn   // an input variable; at is its spirv.BuiltIn
	globalFunction  // functions[at]
	globalString    // texts[at]
	globalExtSet    // at is an extSet
	globalDeferred  // a value that translator.dispatch makes of the instruction at the offset at, at each use
	globalOther     // not a value: debug information, a decoration group, or the like
)

func (m *Module) newScope(options Options) *scope {
	return &scope{
		Module: *m, options: options,
		globals: make([]global, len(m.globals)), funcs: make([]declaredFunc, len(m.functions)),
	}
}

// spend counts, for the whole module, work that can grow faster than the input, such as the unfolding of a type.
func (s *scope) spend(n int64) {
	if spent := s.spent.Add(n); spent > s.limits.Instructions {
		panic(overLimit("the number of instructions that the module unfolds into", spent, nir.LimitInstructions, s.limits.Instructions))
	}
}

// global returns what the module-level id stands for.
func (s *scope) global(id spirv.ID) *global {
	i := s.slots.get(id) - 1
	if uint(i) >= uint(len(s.globals)) || s.globals[i].kind < globalType {
		s.settle(id, i)
	}
	return &s.globals[i]
}

// settle reads the declaration of id, the i'th, or refuses its use.
func (s *scope) settle(id spirv.ID, i uint32) {
	if !s.isGlobal(id) {
		panic(invalidf("%s is not defined here", s.describe(id)))
	}
	g := &s.globals[i]
	if g.kind == declaring {
		panic(invalidf("%s is defined in terms of itself", s.describe(id)))
	}
	if g.kind == undeclared {
		if s.depth >= s.limits.Nesting {
			panic(overLimit("the depth of declarations that refer to later ones", s.depth+1, nir.LimitNesting, s.limits.Nesting))
		}
		s.declare(i)
	}
	if g.kind == globalRefused {
		panic(s.refusals[g.at])
	}
}

// declareAll reads every declaration. One that is only unsupported is an error when it is used.
func (s *scope) declareAll() error {
	s.lanes = make([]uint64, 0, 2*len(s.globals))
	for i := range s.globals {
		g := &s.globals[i]
		if g.kind == undeclared {
			s.declare(uint32(i))
		}
		if g.kind == globalRefused && !errors.Is(s.refusals[g.at].Kind, nir.ErrUnsupported) {
			return s.refusals[g.at]
		}
	}
	return nil
}

// A declarer reads one module-level instruction. Its handlers leave what the id stands for in result.
type declarer struct {
	*scope
	in     spirv.Inst
	at     int
	result global
}

func (s *scope) declare(i uint32) {
	offset := s.Module.globals[i]
	d := declarer{scope: s, in: s.inst(offset), at: int(offset)}
	s.globals[i].kind = declaring
	s.depth++
	defer func() {
		if recovered := recover(); recovered != nil {
			d.result = global{kind: globalRefused, at: uint32(len(s.refusals))}
			s.refusals = append(s.refusals, s.refusal(recovered, d.at))
		}
		s.globals[i] = d.result
		s.depth--
	}()
	if !d.dispatch(d.in) {
		panic(unsupportedf("this declaration cannot be translated"))
	}
	d.noteWorkgroupSize()
}

func (d *declarer) opFunction(in spirv.Function) {
	d.result = global{kind: globalFunction, at: uint32(d.functionIndex(in.Result()))}
}

// functionIndex returns the place of the function id in m.functions, or -1.
func (m *Module) functionIndex(id spirv.ID) int {
	if !m.isGlobal(id) {
		return -1
	}
	i, found := slices.BinarySearchFunc(m.functions, m.globals[m.slots.get(id)-1], func(fn function, start uint32) int {
		return cmp.Compare(fn.start, start)
	})
	if !found {
		return -1
	}
	return i
}

func (d *declarer) opString(in spirv.String) {
	d.result = global{kind: globalString, at: uint32(len(d.texts))}
	d.texts = append(d.texts, in.String())
}

// text returns the OpString id.
func (s *scope) text(id spirv.ID) string {
	g := s.global(id)
	if g.kind != globalString {
		panic(invalidf("%s is not a string", s.describe(id)))
	}
	return s.texts[g.at]
}

// Only decorations and memory operands name these. Aliasing scopes are hints.
//
//vtn:dispatch declarer.nonValue
var nonValues = [...]spirv.Op{
	spirv.OpDecorationGroup, spirv.OpAliasDomainDeclINTEL, spirv.OpAliasScopeDeclINTEL, spirv.OpAliasScopeListDeclINTEL,
}

func (d *declarer) nonValue(spirv.Inst) { d.result.kind = globalOther }

// deferToUse declares a value that the translator's handler of the same instruction builds in
// each block that uses it.
func (d *declarer) deferToUse() {
	d.result = global{kind: globalDeferred, typ: d.resultType(), at: uint32(d.at)}
}

// definition returns the module-level instruction that defines id, which must have the given opcode.
func (m *Module) definition(id spirv.ID, op spirv.Op) spirv.Inst {
	if slot := m.slots.get(id); slot != 0 {
		if in := m.inst(m.globals[slot-1]); in.Op() == op {
			return in
		}
	}
	panic(invalidf("%s is not an %s", m.describe(id), op))
}
