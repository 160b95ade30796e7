package exec

import "github.com/spv2nir/spv2nir/nir"

// A reg holds one lane of a value, zero-extended, for each work-item of a group.
// Register 0 stands for none, and holds zeros.
type reg int32

// A registerFile says where a kernel's registers lie, and which are set before it runs.
type registerFile struct {
	slotOf    []int32 // registers that are never live at once share a slot
	slots     int
	constants []uniform
	bound     []binding
}

// A uniform is a register that has one value in all work-items.
type uniform struct {
	reg   reg
	value uint64
}

// A binding is a uniform whose value is known only at launch.
type binding struct {
	reg   reg
	value func(*run) (uint64, error)
}

func (r *run) bindRegisters() (err error) {
	r.bound = make([]uint64, len(r.registers.bound))
	for i := 0; i < len(r.bound) && err == nil; i++ {
		r.bound[i], err = r.registers.bound[i].value(r)
	}
	return err
}

// A lifetime runs from the instruction that writes a register to the last that reads it. Only one
// that stays within a stretch of straight code, between calls, is tracked; any other is pinned.
type lifetime struct {
	stretch    int32
	born, last int32
}

const pinned = 0

// An allocator hands out registers while a kernel is decoded.
type allocator struct {
	lifetimes []lifetime
	stretch   int32 // counts blocks and calls
	clock     int32 // counts instructions
	byValue   map[uint64]reg
	storage   []reg
}

// temp returns a register for the instruction that is being decoded to write.
func (a *allocator) temp() reg {
	a.lifetimes = append(a.lifetimes, lifetime{a.stretch, a.clock, a.clock})
	return reg(len(a.lifetimes) - 1)
}

// lasting returns a register that shares its slot with no other. It starts as zeros in each worker.
func (a *allocator) lasting() reg {
	a.lifetimes = append(a.lifetimes, lifetime{stretch: pinned})
	return reg(len(a.lifetimes) - 1)
}

// several returns n registers from next.
func (a *allocator) several(n int, next func() reg) []reg {
	if len(a.storage) < n {
		a.storage = make([]reg, n+len(a.lifetimes)/2+32)
	}
	regs := a.storage[:n:n]
	a.storage = a.storage[n:]
	for i := range regs {
		regs[i] = next()
	}
	return regs
}

func (a *allocator) use(r reg) reg {
	if life := &a.lifetimes[r]; life.stretch == a.stretch {
		life.last = a.clock
	} else {
		life.stretch = pinned
	}
	return r
}

// assignSlots is the linear scan of Poletto and Sarkar, without spilling. A slot is free only after
// the instruction that last reads it, so no step finds its result on top of a source.
func (a *allocator) assignSlots(file *registerFile) {
	file.slotOf = make([]int32, len(a.lifetimes))
	diesAt, nextToDie := make([]reg, a.clock+1), make([]reg, len(a.lifetimes)) // lists by clock
	var free []int32
	now := int32(0)
	for r, life := range a.lifetimes {
		for ; life.stretch != pinned && now < life.born; now++ {
			for dead := diesAt[now]; dead != 0; dead = nextToDie[dead] {
				free = append(free, file.slotOf[dead])
			}
		}
		if n := len(free) - 1; life.stretch != pinned && n >= 0 {
			file.slotOf[r] = free[n]
			free = free[:n]
		} else {
			file.slotOf[r] = int32(file.slots)
			file.slots++
		}
		if life.stretch != pinned {
			nextToDie[r] = diesAt[life.last]
			diesAt[life.last] = reg(r)
		}
	}
}

// constant returns a register that holds value.
func (d *decoder) constant(value uint64) reg {
	r, ok := d.byValue[value]
	if !ok && value != 0 {
		r = d.lasting()
		d.byValue[value] = r
		d.k.registers.constants = append(d.k.registers.constants, uniform{r, value})
	}
	return r
}

// bound returns a register that holds what value returns at the start of each run.
func (d *decoder) bound(value func(*run) (uint64, error)) reg {
	r := d.lasting()
	d.k.registers.bound = append(d.k.registers.bound, binding{r, value})
	return r
}

// lane returns the register of one lane of a source.
func (d *decoder) lane(src nir.Value, i int) reg {
	return d.use(d.values[src.ID()].regs[src.Channel(i)])
}

// lanes returns the registers of all lanes of a source.
func (d *decoder) lanes(src nir.Value) []reg {
	return d.gather(src.Lanes(), func(i int) reg { return d.lane(src, i) })
}

func (d *decoder) gather(n int, lane func(i int) reg) []reg {
	regs := d.several(n, func() reg { return 0 })
	for i := range regs {
		regs[i] = lane(i)
	}
	return regs
}

// src returns the register of v's i'th source, a scalar.
func (d *decoder) src(v nir.Value, i int) reg { return d.lane(v.Src(i), 0) }

// dests returns new registers for the lanes of v.
func (d *decoder) dests(v nir.Value) []reg { return d.define(v, d.several(v.Lanes(), d.temp)...) }

// dest returns a new register for the scalar v.
func (d *decoder) dest(v nir.Value) reg { return d.dests(v)[0] }

// define makes v another name for registers that exist, which costs nothing at run time.
func (d *decoder) define(v nir.Value, regs ...reg) []reg {
	d.values[v.ID()].regs = regs
	return regs
}

// laneMask has the bits of one lane of v set.
func laneMask(v nir.Value) uint64 { return 1<<v.Bits() - 1 }

// A move copies one register to another.
type move struct{ to, from reg }

func (w *worker) move(moves []move, on items) {
	for _, m := range moves {
		to, from := w.col(m.to), w.col(m.from)
		if len(on) == len(to) {
			copy(to, from)
			continue
		}
		for _, i := range on {
			to[i] = from[i]
		}
	}
}

func appendMoves(moves []move, to, from []reg) []move {
	for i := range to {
		if to[i] != from[i] {
			moves = append(moves, move{to[i], from[i]})
		}
	}
	return moves
}
