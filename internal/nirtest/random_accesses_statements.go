package nirtest

import "github.com/spv2nir/spv2nir/nir"

func (a *accessor) statements(n int) {
	kinds := [...]func(){
		a.loadOne, a.loadOne, a.loadOne, a.storeOne, a.storeOne, a.storeOne, a.update, a.update, a.row, a.row,
		a.newIndex, a.newPointer, a.newPointer, a.branch, a.branch, a.loop, a.loop,
		a.exchange, a.atomic, a.copyBytes, a.temporary,
	}
	for range n {
		pick(a.generator, kinds[:]...)()
	}
}

func (a *accessor) loadOne() { a.absorb(a.load(a.place(), 0, a.accessShape())) }

func (a *accessor) storeOne() { a.store(a.place(), 0, a.data(a.accessShape())) }

// update writes back what it has loaded, or a little more, perhaps after other statements.
func (a *accessor) update() {
	p := a.place()
	old := a.load(p, 0, a.accessShape())
	a.nested(a.IntN(2))
	if a.oneIn(3) {
		a.store(p, 0, old)
	} else {
		a.store(p, 0, a.IAdd(old, a.data(old.Shape())))
	}
}

// row touches neighbouring elements in some order, with other accesses between them.
func (a *accessor) row() {
	p, shape := a.place(), nir.ShapeOf(a.intBits(), pick(a.generator, 1, 1, 1, 2))
	size := int(shape.Bytes())
	loads, stores := !a.oneIn(3), a.oneIn(2)
	for _, i := range a.Perm(min(2+a.IntN(7), maxMove/size)) {
		if loads {
			a.absorb(a.load(p, i*size, shape))
		}
		if stores {
			a.store(p, i*size, a.data(shape))
		}
		if a.oneIn(5) {
			pick(a.generator, a.loadOne, a.storeOne)()
		}
	}
}

func (a *accessor) somePointer() bytePointer {
	p := pick(a.generator, a.regions...)
	if a.oneIn(2) {
		return a.moved(p, pick(a.generator, 1, 4, 8))
	}
	return p
}

// either returns the bits of two pointers in one mode, and what is known of a choice between them.
func (a *accessor) either() (x, y nir.Value, choice func(nir.Value) bytePointer) {
	p, q := a.somePointer(), a.somePointer()
	if q.Mode() != p.Mode() && a.oneIn(2) {
		q = a.somePointer()
	}
	mode := p.Mode()
	if q.Mode() != mode || a.oneIn(2) {
		mode = nir.ModeGeneric
	}
	return a.DerefConvert(p.Value, mode), a.DerefConvert(q.Value, mode), func(bits nir.Value) bytePointer {
		return bytePointer{a.DerefCast(bits, mode, byteType), min(p.align, q.align), p.readOnly || q.readOnly}
	}
}

func (a *accessor) newPointer() {
	p := a.somePointer()
	switch a.IntN(6) {
	case 0, 1:
		x, y, choice := a.either()
		p = choice(a.BCSel(a.condition(), x, y))
	case 2: // through memory, which hides where it comes from
		slot := a.DerefVar(a.Func().NewLocal("", a.pointer(p.Mode())))
		a.Store(slot, p.Value)
		p.Value = a.DerefCast(a.LoadDeref(slot, pick(a.generator, 0, nir.AccessVolatile), 0), p.Mode(), byteType)
	case 3: // through an integer
		p.Value = a.DerefCast(a.INot(a.INot(p.Value)), p.Mode(), byteType)
	}
	a.pointers = append(a.pointers, p)
	a.absorb(a.load(p, 0, a.accessShape()))
}

const maxNesting = 3

// nested adds statements whose pointers and indices are not used after them.
func (a *accessor) nested(n int) {
	if a.depth == maxNesting {
		return
	}
	pointers, indices := a.pointers, a.indices
	a.depth++
	a.statements(n)
	a.depth--
	a.pointers = pointers
	a.indices = indices
}

// branch often has one access in both arms and after them.
func (a *accessor) branch() {
	x, y, choice := a.either()
	p, shape := a.place(), a.accessShape()
	arm := func(result nir.Value) func() nir.Value {
		return func() nir.Value {
			a.nested(a.IntN(3))
			if a.oneIn(2) {
				a.store(p, 0, a.data(shape))
			} else if a.oneIn(2) {
				a.absorb(a.load(p, 0, shape))
			}
			return result
		}
	}
	if chosen := a.If(a.condition(), arm(x), arm(y)); a.oneIn(4) {
		a.pointers = append(a.pointers, choice(chosen))
	}
	a.absorb(a.load(p, 0, shape))
}

// loop runs up to four times. Its counter is an index, and at times it carries a pointer or has a second exit.
func (a *accessor) loop() {
	x, y, choice := a.either()
	last, zero := pick(a.generator, a.indices...), a.Imm32(0)
	preheader := a.Block()
	header := a.Func().NewBlock()
	exit := a.Func().NewBlock()
	a.Jump(header)
	a.SetBlock(header)
	i, carried := a.Phi(zero.Shape()), a.Phi(x.Shape())
	pointers, indices := a.pointers, a.indices
	a.indices = append(a.indices, i)
	if a.oneIn(4) {
		a.pointers = append(a.pointers, choice(carried))
	} else {
		y = x
	}

	a.nested(1 + a.IntN(2))
	if a.oneIn(3) {
		rest := a.Func().NewBlock()
		a.Branch(a.condition(), rest, exit)
		a.SetBlock(rest)
		a.nested(1)
	}
	next := a.IAdd(i, a.Imm32(1))
	i.SetIncoming([]nir.Incoming{{Pred: preheader, Value: zero}, {Pred: a.Block(), Value: next}})
	carried.SetIncoming([]nir.Incoming{{Pred: preheader, Value: x}, {Pred: a.Block(), Value: y}})
	a.Branch(a.ULt(i, last), header, exit)
	a.SetBlock(exit)
	a.pointers = pointers
	a.indices = indices
}

// exchange lets each work-item read and write the next one's memory, between two barriers, and at times in a loop.
func (a *accessor) exchange() {
	if a.depth > 0 {
		return
	}
	barrier := func() {
		a.Barrier(nir.ScopeWorkgroup, nir.ScopeWorkgroup, nir.SemanticsAcquire|nir.SemanticsRelease, nir.ModeShared|nir.ModeGlobal)
	}
	space, shape := a.IntN(len(a.neighbours)), a.accessShape()
	own, other := a.regions[space], a.neighbours[space]
	round := func(nir.Value) {
		a.store(own, 0, a.data(shape))
		barrier()
		a.absorb(a.load(other, 0, shape))
		a.store(other, 0, a.data(shape))
		barrier()
	}
	if a.oneIn(2) {
		round(nir.Value{})
	} else { // as often for each work-item, by a count that is a constant or is known only at run time
		count := pick(a.generator, a.Imm32(2+a.IntN(3)), a.IAdd(a.LoadWorkDim(), a.Imm32(2)))
		a.For(a.Imm32(0), count, a.Imm32(1), round)
	}
	if a.oneIn(2) {
		a.store(own, 0, a.data(shape))
	}
	a.absorb(a.load(own, 0, shape))
}

func (a *accessor) atomic() {
	if p := a.place(); p.align >= 4 && !p.readOnly {
		word := a.DerefCast(p.Value, p.Mode(), nir.IntType(32))
		a.absorb(a.DerefAtomic(word, a.word(), nir.AtomicIAdd, nir.ScopeWorkgroup, 0, 0))
	}
}

// copyBytes copies to local or private memory, which no argument overlaps.
func (a *accessor) copyBytes() {
	dst, src := a.moved(a.regions[1+a.IntN(3)], 4), a.moved(a.regions[pick(a.generator, 0, len(a.regions)-1)], 4)
	size := a.ImmAddress(a.Int64N(maxMove))
	if a.oneIn(3) {
		size = a.U2U(pick(a.generator, a.indices...), a.PointerBits)
	}
	a.MemcpyDeref(dst.Value, src.Value, size, 0, dst.align, 0, src.align)
}

// temporary has a variable that lives for a few statements, as one of an inlined call does. At times it is a constant table.
func (a *accessor) temporary() {
	const words = 4
	table := a.DerefVar(a.Func().NewLocal("", nir.ArrayType(nir.IntType(32), words+a.Int64N(3), 0)))
	isConstant := a.oneIn(2)
	for i := range words + a.IntN(2) {
		value := a.Const(32, a.Uint64())
		if !isConstant {
			value = a.IAdd(value, a.word())
		}
		a.Store(a.DerefArray(table, a.Imm32(i%words)), value)
	}
	for range 2 {
		a.nested(a.IntN(2))
		a.absorb(a.Load(a.DerefArray(table, pick(a.generator, a.indices...))))
		if a.oneIn(4) {
			a.Store(a.DerefArray(table, a.Imm32(a.IntN(words))), a.Imm32(a.IntN(100)))
		}
	}
}
