package nir

import (
	"iter"
	"slices"

	"github.com/spv2nir/spv2nir/printf"
)

// A Func is a function: a declaration, or with blocks a definition. Its body names types, global
// variables and callees through tables of its own, so it can be copied to another shader as it is.
type Func struct {
	Name    string // may be empty, and need not be unique unless linked
	Params  []Param
	Result  *Type // nil for none; never an aggregate
	Linkage Linkage
	Inline  InlineHint
	Builtin Builtin // set only on a declaration
	// NoContraction marks a function that linking may replace, and that a kernel which forbids
	// contraction reaches. The linker forbids it in the replacement, and in all that this calls.
	NoContraction bool

	pointerBits           uint8
	firstBlock, lastBlock uint32
	flowEdits, valueEdits uint32   // see Revision
	instrs                []instr  // by id; 0 is unused
	words                 []uint32 // the instructions' operands
	blocks                []block  // by id; 0 is unused
	swizzles              []swizzled
	locals                []*Variable
	globals               table[*Variable]
	callees               table[*Func]
	types                 table[*Type]
	rare                  *rareTables
	tree                  []Node // dropped when control flow changes
	arena                 *Arena // set while the function is being built in one
}

// rareTables holds what most functions do without.
type rareTables struct {
	strings   table[string]
	printfs   table[*printf.Info]
	positions table[Pos]
	pos       []uint32 // each instruction's entry in positions; may be shorter than instrs
}

var noRareTables rareTables

func (f *Func) readRare() *rareTables {
	if f.rare == nil {
		return &noRareTables
	}
	return f.rare
}

func (f *Func) writeRare() *rareTables {
	if f.rare == nil {
		f.rare = new(rareTables)
	}
	return f.rare
}

// A Param is a parameter of a function. An aggregate is passed as a pointer to it.
type Param struct {
	Name string
	Type *Type
}

// An InlineHint says what the source asked for. A driver's pipeline inlines regardless.
type InlineHint uint8

// The hints.
const (
	InlineDefault InlineHint = iota
	InlineAlways
	InlineNever
)

// A Pos is a place in the source. The zero Pos is unknown.
type Pos struct {
	File      string
	Line, Col uint32
}

// NewFunc returns a declaration, for a shader whose pointers have 32 or 64 bits.
func NewFunc(name string, pointerBits int) *Func {
	require(pointerBits == 32 || pointerBits == 64, "pointers have 32 or 64 bits")
	return &Func{Name: name, pointerBits: uint8(pointerBits)}
}

// PointerBits returns the size of the function's pointers.
func (f *Func) PointerBits() int { return int(f.pointerBits) }

// HasBody reports whether f is a definition.
func (f *Func) HasBody() bool { return f.firstBlock != 0 }

// Entry returns the block at which f starts. No edge leads to it.
func (f *Func) Entry() Block { return f.block(f.firstBlock) }

// ValueBound returns a number above every [Value.ID] in f: the length of a side table.
func (f *Func) ValueBound() int { return len(f.instrs) }

// BlockBound returns a number above every [Block.ID] in f.
func (f *Func) BlockBound() int { return len(f.blocks) }

// Value returns the instruction with the given [Value.ID], or for 0 the zero Value.
func (f *Func) Value(id int) Value { return f.value(uint32(id)) }

// Block returns the block with the given [Block.ID], or for 0 the zero Block.
func (f *Func) Block(id int) Block { return f.block(uint32(id)) }

// Blocks yields f's blocks in their printed order, which need not respect dominance; for that
// see [Flow]. Blocks added after the current one are visited too.
func (f *Func) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for id := f.firstBlock; id != 0; id = f.blocks[id].next {
			if !f.blocks[id].removed && !yield(Block{f, id}) {
				return
			}
		}
	}
}

// Values yields every instruction of every block, as [Block.Values] does.
func (f *Func) Values() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for b := range f.Blocks() {
			for v := range b.Values() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// NewLocal adds a variable of [ModeFunction]. Its content is undefined each time f is called.
func (f *Func) NewLocal(name string, t *Type) *Variable {
	v := f.arena.newVariable()
	v.Name = name
	v.Type = t
	v.Mode = ModeFunction
	v.slot = uint32(len(f.locals))
	f.locals = append(f.locals, v)
	return v
}

// Locals returns f's local variables. The caller must not change the slice.
func (f *Func) Locals() []*Variable { return f.locals }

// Globals returns the variables other than locals that f refers to, and until [Func.ForgetUnused]
// those that it once did. The caller must not change the slice.
func (f *Func) Globals() []*Variable { return f.globals.items }

// Callees returns the functions that f calls or takes the address of, like [Func.Globals].
func (f *Func) Callees() []*Func { return f.callees.items }

// Relink replaces each function and global variable that f refers to by what the callbacks
// return for it, in time proportional to their number.
func (f *Func) Relink(callee func(*Func) *Func, global func(*Variable) *Variable) {
	f.callees.number, f.globals.number = nil, nil
	for i, old := range f.callees.items {
		f.callees.items[i] = callee(old)
	}
	for i, old := range f.globals.items {
		f.globals.items[i] = global(old)
	}
}

// Reserve makes room for n more instructions, which spares a pass the regrowing of f's storage.
func (f *Func) Reserve(n int) {
	f.instrs, f.words = slices.Grow(f.instrs, n), slices.Grow(f.words, 3*n)
}

// Clone returns a copy of f with its own body and locals, and the same ids, callees and globals.
func (f *Func) Clone() *Func {
	c := *f
	c.Params = slices.Clone(f.Params)
	c.tree = cloneNodes(f.tree, &c)
	c.instrs, c.words = slices.Clone(f.instrs), slices.Clone(f.words)
	c.blocks, c.swizzles = slices.Clone(f.blocks), slices.Clone(f.swizzles)
	c.globals = f.globals.clone()
	c.callees = f.callees.clone()
	c.types = f.types.clone()
	if r := f.rare; r != nil {
		c.rare = &rareTables{r.strings.clone(), r.printfs.clone(), r.positions.clone(), slices.Clone(r.pos)}
	}
	locals := make([]Variable, len(f.locals))
	c.locals = make([]*Variable, len(f.locals))
	for i, v := range f.locals {
		locals[i], c.locals[i] = *v, &locals[i]
	}
	return &c
}
