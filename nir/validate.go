package nir

import (
	"errors"
	"fmt"
)

// A ValidationError says which rule of the IR is broken, and where. It wraps [ErrInvalid].
type ValidationError struct {
	Func  *Func // nil if the fault is outside any function
	Block Block // the zero Block if it is outside any block
	Value Value // the zero Value if it is not one instruction's
	Err   error
}

func (e *ValidationError) Error() string {
	place := "invalid IR"
	if e.Func != nil {
		place += fmt.Sprintf(" in function %q", e.Func.Name)
	}
	if e.Block.f != nil {
		place += ", block " + e.Block.String()
	}
	if e.Value.f != nil {
		place += ", at " + e.Value.String() + " = " + e.Value.Op().String()
	}
	return place + ": " + e.Err.Error()
}

// Unwrap returns [ErrInvalid].
func (e *ValidationError) Unwrap() error { return ErrInvalid }

// Validate checks f's signature and body: operand shapes, deref types, terminators, phis, that
// every block is reachable, and that definitions dominate their uses. The error is a [*ValidationError].
func (f *Func) Validate() error { return new(validator).function(f) }

// A validator keeps its side tables from one function to the next.
type validator struct {
	flow     Flow
	place    []uint32 // by value: its place in the function, from 1
	seenPred []uint32 // by block: the last phi that named it
	members  *members // nil when a function is checked alone
}

// function checks in stages, each of which relies on those before it: the signature, the layout of
// each block, that all blocks are reachable, each instruction, and the tree.
func (c *validator) function(f *Func) error {
	if err := f.checkSignature(); err != nil {
		return &ValidationError{Func: f, Err: err}
	}
	if !f.HasBody() {
		return nil
	}
	c.place = append(c.place[:0], make([]uint32, f.ValueBound())...)
	c.seenPred = append(c.seenPred[:0], make([]uint32, f.BlockBound())...)
	for b := range f.Blocks() {
		if err := c.layout(b); err != nil {
			return &ValidationError{Func: f, Block: b, Err: err}
		}
	}
	c.flow.Compute(f)
	for b := range f.Blocks() {
		if !c.flow.Reachable(b) {
			return &ValidationError{Func: f, Block: b, Err: errors.New("the block is unreachable")}
		}
	}
	// In this order a source is checked before its uses, which may then trust its indices.
	for b := range c.flow.Order() {
		for v := range b.Values() {
			if c.plainlyValid(f, v.id) {
				continue
			}
			if err := c.instruction(v); err != nil {
				return &ValidationError{Func: f, Block: b, Value: v, Err: err}
			}
		}
	}
	return f.checkTree()
}

func (f *Func) checkSignature() error {
	for i, p := range f.Params {
		if p.Type == nil || p.Type.IsAggregate() {
			return fmt.Errorf("parameter %d is not a value", i)
		}
	}
	if f.Result != nil && f.Result.IsAggregate() {
		return errors.New("the result is not a value")
	}
	if !linkageEnum.valid(uint32(f.Linkage)) || !inlineEnum.valid(uint32(f.Inline)) {
		return errors.New("the linkage or the inline hint is unknown")
	}
	if f.HasBody() == (f.Linkage == Import) {
		return errors.New("a function has a body unless it is imported")
	}
	if f.Builtin != 0 && (f.HasBody() || f.Builtin&BuiltinLibrary == 0 || !builtinEnum.valid(uint32(f.Builtin))) {
		return errors.New("a built-in function is a declaration with the mark library")
	}
	for _, v := range f.locals {
		if v.Mode != ModeFunction || v.Type == nil || v.Init != nil || v.checkQualifiers() != nil {
			return fmt.Errorf("the local variable %q has a bad mode, type, initializer or qualifier", v.Name)
		}
	}
	return nil
}

// layout checks the order of b's instructions and its edges, and numbers the instructions.
func (c *validator) layout(b Block) error {
	last, place := Phi, uint32(0)
	for v := range b.Values() {
		switch {
		case last.IsTerminator():
			return fmt.Errorf("%s follows the terminator", v)
		case v.Op() == Phi && last != Phi:
			return fmt.Errorf("the phi %s follows another kind of instruction", v)
		case v.Block() != b:
			return fmt.Errorf("%s takes itself to be in %s", v, v.Block())
		}
		place++
		last = v.Op()
		c.place[v.id] = place
	}
	if !last.IsTerminator() {
		return errors.New("the block has no terminator")
	}
	for succ := range b.Succs() {
		if !b.f.hasBlock(succ.id) || succ == b.f.Entry() {
			return fmt.Errorf("no edge may lead to %s", succ)
		}
	}
	return nil
}

func (f *Func) hasBlock(id uint32) bool {
	return id != 0 && id < uint32(len(f.blocks)) && !f.blocks[id].removed
}

func (c *validator) instruction(v Value) error {
	if v.Op() == Phi {
		if err := c.phi(v); err != nil {
			return err
		}
	}
	for i, src := range v.Srcs() {
		if err := c.source(v, i, src); err != nil {
			return err
		}
	}
	if err := v.check(); err != nil {
		return err
	}
	return c.members.checkUses(v)
}

func (c *validator) phi(v Value) error {
	b := v.Block()
	if v.NumSrcs() != c.flow.NumPreds(b) || v.NumSrcs() == 0 {
		return fmt.Errorf("the phi has %d sources for %d predecessors", v.NumSrcs(), c.flow.NumPreds(b))
	}
	for _, pred := range v.preds() {
		if !v.f.hasBlock(pred) {
			return errors.New("the phi names a block that does not exist")
		}
		c.seenPred[pred] = v.id
	}
	for pred := range c.flow.Preds(b) {
		if c.seenPred[pred.id] != v.id {
			return fmt.Errorf("the phi has no source for %s", pred)
		}
	}
	return nil
}

func (c *validator) source(v Value, i int, src Value) error {
	if c.place[src.id] == 0 {
		return fmt.Errorf("source %d, %s, has been removed", i, src)
	}
	for lane := range int(src.lanes) {
		if src.Channel(lane) >= src.Def().Lanes() {
			return fmt.Errorf("the swizzle of source %d names a lane that %s does not have", i, src)
		}
	}
	var dominates bool
	switch {
	case v.Op() == Phi:
		dominates = c.flow.Dominates(src.Block(), v.Pred(i))
	case src.Block() == v.Block():
		dominates = c.place[src.id] < c.place[v.id]
	default:
		dominates = c.flow.Dominates(src.Block(), v.Block())
	}
	if !dominates {
		return fmt.Errorf("source %d, %s, does not dominate this use", i, src)
	}
	return nil
}
