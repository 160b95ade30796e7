package nir

import "unsafe"

// An Arena speeds up a front end, which is all that needs one: it hands out storage for many
// functions from a few large allocations, wasting little on spare capacity.
// It serves one goroutine and one function at a time. The zero Arena is ready for use.
type Arena struct {
	instrs    slab[instr]
	words     slab[uint32]
	blocks    slab[block]
	swizzles  slab[swizzled]
	locals    slab[*Variable]
	callees   slab[*Func]
	variables slab[Variable]
	funcs     slab[Func]
	params    slab[Param]
}

// NewFunc is like [NewFunc], and leaves room for so many parameters. The arena may be nil.
func (a *Arena) NewFunc(pointerBits, params int) *Func {
	if a == nil {
		a = new(Arena)
	}
	require(pointerBits == 32 || pointerBits == 64, "pointers have 32 or 64 bits")
	f := &a.funcs.take(1)[0]
	f.pointerBits = uint8(pointerBits)
	f.Params = a.params.take(params)[:0]
	return f
}

// Begin lends storage to the declaration f, which is about to get a body of about n instructions.
func (a *Arena) Begin(f *Func, n int) {
	f.arena = a
	f.instrs = a.instrs.lend(n)
	f.words = a.words.lend(3 * n)
	f.blocks = a.blocks.lend(n/8 + 2)
	f.swizzles = a.swizzles.lend(n / 8)
	f.locals = a.locals.lend(n / 8)
	f.callees.items = a.callees.lend(n / 16)
}

// End takes back what f has not used. The function stays valid, and may still grow.
func (a *Arena) End(f *Func) {
	spare := 0
	if len(f.blocks) > 2 { // passes on control flow add a little, and should not have to move it all
		spare = len(f.blocks)/2 + 1
	}
	f.arena = nil
	f.instrs = a.instrs.settle(f.instrs, spare)
	f.words = a.words.settle(f.words, 2*spare)
	f.blocks = a.blocks.settle(f.blocks, spare)
	f.swizzles = a.swizzles.settle(f.swizzles, 0)
	f.locals = a.locals.settle(f.locals, 0)
	f.callees.items = a.callees.settle(f.callees.items, 0)
}

func (a *Arena) newVariable() *Variable {
	if a == nil {
		return new(Variable)
	}
	return &a.variables.take(1)[0]
}

// A slab lends all its free room, and learns afterwards how much was used.
type slab[T any] struct {
	free      []T
	allocated int
}

func (s *slab[T]) lend(n int) []T {
	maxChunk := (128 << 10) / int(unsafe.Sizeof(s.free[0]))
	if len(s.free) < n {
		s.free = make([]T, n+min(s.allocated, maxChunk))
		s.allocated += len(s.free)
	}
	return s.free[:0]
}

func (s *slab[T]) take(n int) []T {
	taken := s.lend(n)[:n:n]
	s.free = s.free[n:]
	return taken
}

func (s *slab[T]) settle(used []T, spare int) []T {
	if cap(used) != len(s.free) { // it outgrew the loan and moved
		clear(s.free)
		return used
	}
	n := min(len(used)+spare, len(s.free))
	s.free = s.free[n:]
	return used[:len(used):n]
}
