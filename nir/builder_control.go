package nir

// Phi adds a phi after those that the builder's block has. Its sources may be set later, by [Value.SetIncoming].
func (b *Builder) Phi(shape Shape, incoming ...Incoming) Value {
	require(shape.valid(), "no phi has that shape")
	f, at := b.f, *b
	prev := f.blocks[b.block].last
	if b.before != 0 {
		prev = f.instrs[b.before].prev
	}
	if prev != 0 && f.instrs[prev].op != Phi {
		at.before = f.skipPhis(f.blocks[b.block].first)
	}
	v := at.insert(Phi, shape, 0)
	v.SetIncoming(incoming)
	return v
}

// LoadParam reads the function's i'th parameter.
func (b *Builder) LoadParam(i int) Value {
	require(0 <= i && i < len(b.f.Params) && !b.f.Params[i].Type.IsAggregate(), "the function has no such parameter")
	v := b.insert(LoadParam, b.f.Params[i].Type.shape, 0)
	b.f.words = append(b.f.words, uint32(i))
	return v
}

// Call calls a function, and is its result if it has one.
func (b *Builder) Call(callee *Func, args ...Value) Value {
	v := b.emit(Call, callee.resultShape(), args, b.f.encodeFunc(callee))
	must(callee.checkArgCount(len(args)))
	for i := range args {
		if want := callee.Params[i].Type; want == nil || want.shape != args[i].Shape() {
			must(v.checkCall())
		}
	}
	return v
}

// Return leaves the function, with its result if it has one.
func (b *Builder) Return(result ...Value) Value {
	v := b.emit(Return, Shape{}, result)
	must(v.checkReturn())
	return v
}

func (f *Func) resultShape() Shape {
	if f.Result == nil {
		return Shape{}
	}
	return f.Result.shape
}

// Jump ends the block with an edge to target.
func (b *Builder) Jump(target Block) Value { return b.emit(Jump, Shape{}, nil, target.id) }

// Branch ends the block with a choice between two edges.
func (b *Builder) Branch(cond Value, then, otherwise Block) Value {
	v := b.emit(Branch, Shape{}, []Value{cond}, then.id, otherwise.id)
	if cond.Shape() != (Shape{1, 1}) {
		must(v.check())
	}
	return v
}

// Switch ends the block with a choice by the value of x. No two cases may have the same value.
func (b *Builder) Switch(x Value, otherwise Block, cases ...Case) Value {
	words := append(make([]uint32, 0, 2+3*len(cases)), uint32(1+len(cases)), otherwise.id)
	for _, c := range cases {
		words = append(words, c.Target.id)
	}
	for _, c := range cases {
		value := c.Value & x.Shape().mask()
		words = append(words, uint32(value), uint32(value>>32))
	}
	v := b.intrinsic(Switch, Shape{}, []Value{x}, words...)
	must(v.checkCases())
	return v
}

// split returns the block that continues where the cursor is, and leaves the cursor at the open end of the block before.
func (b *Builder) split() (rest Block, before uint32) {
	before, b.before = b.before, 0
	if before == 0 {
		return b.f.NewBlockAfter(b.Block()), 0
	}
	return SplitBefore(b.f.value(before)), before
}

// If builds a choice at the cursor, splitting its block, and leaves the cursor after it. Each
// callback builds one arm with b; otherwise may be nil. If both return a value, If returns their phi.
func (b *Builder) If(cond Value, then, otherwise func() Value) Value {
	rest, before := b.split()
	yes := b.f.NewBlockAfter(b.Block())
	no := b.f.NewBlockAfter(yes)
	b.Branch(cond, yes, no)
	arm := func(start Block, build func() Value) (result Incoming) {
		b.SetBlock(start)
		if build != nil {
			result.Value = build()
		}
		result.Pred = b.Block()
		b.Jump(rest)
		return result
	}
	x, y := arm(yes, then), arm(no, otherwise)
	b.block = rest.id
	b.before = before
	if x.Value.f == nil || y.Value.f == nil || x.Value.Bits() == 0 {
		return Value{}
	}
	return b.Phi(x.Value.Shape(), x, y)
}

// For builds a loop at the cursor, splitting its block, and leaves the cursor after it. The
// unsigned counter runs from start by step while it is below end; body builds one iteration with b.
func (b *Builder) For(start, end, step Value, body func(i Value)) {
	rest, before := b.split()
	entry := b.Block()
	header := b.f.NewBlockAfter(entry)
	first := b.f.NewBlockAfter(header)
	b.Jump(header)

	b.SetBlock(header)
	i := b.Phi(start.Shape())
	b.Branch(b.ULt(i, end), first, rest)

	b.SetBlock(first)
	body(i)
	i.SetIncoming([]Incoming{{entry, start}, {b.Block(), b.IAdd(i, step)}})
	b.Jump(header)
	b.block = rest.id
	b.before = before
}
