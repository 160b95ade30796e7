package nir

import (
	"iter"
	"slices"

	"github.com/spv2nir/spv2nir/printf"
)

// Compact deletes unreachable blocks and unused locals, forgets the callees and globals that f no
// longer refers to, and renumbers the rest densely in reverse postorder. A tree is kept.
// Every Value, Block and side table of f is invalid afterwards.
func (f *Func) Compact() {
	if f.HasBody() {
		rebuild(f, 0, nil)
	}
}

// RemoveLocals deletes the local variables for which unused returns true, which no instruction
// may refer to. The others get a new [Variable.Index].
func (f *Func) RemoveLocals(unused func(*Variable) bool) {
	first := slices.IndexFunc(f.locals, unused)
	if first < 0 {
		return
	}
	kept := append(make([]*Variable, 0, len(f.locals)-1), f.locals[:first]...)
	for _, v := range f.locals[first+1:] {
		if !unused(v) {
			kept = append(kept, v)
		}
	}
	for i, v := range kept {
		v.slot = uint32(i)
	}
	for holds, word := range f.references() {
		if holds == holdsVar && *word&1 != 0 {
			*word = f.encodeVar(f.decodeVar(*word))
		}
	}
	f.locals = kept
}

// ForgetUnused forgets the callees, globals and printf formats that f no longer refers to.
// Unlike [Func.Compact], it leaves every Value and Block valid.
func (f *Func) ForgetUnused() {
	globals := f.globals
	callees := f.callees
	printfs := f.readRare().printfs
	f.globals = table[*Variable]{}
	f.callees = table[*Func]{}
	if f.rare != nil {
		f.rare.printfs = table[*printf.Info]{}
	}
	for holds, word := range f.references() {
		switch {
		case *word == 0:
		case holds == holdsVar && *word&1 == 0:
			*word = f.encodeVar(globals.at(*word >> 1))
		case holds == holdsFunc:
			*word = f.encodeFunc(callees.at(*word))
		case holds == holdsPrintf:
			*word = f.encodePrintf(printfs.at(*word))
		}
	}
}

// references yields each index that names something in f's tables, and what kind of thing that is.
func (f *Func) references() iter.Seq2[indexKind, *uint32] {
	return func(yield func(indexKind, *uint32) bool) {
		for i := range f.instrs {
			in := &f.instrs[i]
			for n, id := range ops[in.op].indices {
				holds := indexInfos[id].holds
				if holds >= holdsType && !yield(holds, &f.words[in.args+f.numSrcs(in)+uint32(n)]) {
					return
				}
			}
		}
	}
}

// A copier builds a function's body anew, from the old one and those that are inlined into it.
// It visits blocks in reverse postorder, so that only phis and edges refer to what is still to come.
type copier struct {
	to     Func
	block  uint32 // of to: the one being filled
	frames []frame
	inliner

	tables []uint32 // the frames' side tables, as a stack
	top    int
}

// A frame is one body that is being copied. Its tables give new ids and words by old ones.
type frame struct {
	from    *Func
	order   []uint32 // the blocks still to be begun
	current uint32   // the block being copied
	next    uint32   // its next instruction

	values      []uint32
	first, last []uint32 // the new blocks with which each old one begins and ends; inlining splits it
	types       []uint32
	globals     []uint32
	locals      []uint32
	positions   []uint32

	site
	base int // of its tables
}

// rebuild compacts f with room for extra more instructions, and inlines the calls that inline accepts.
func rebuild(f *Func, extra int, inline func(*Func) bool) (deadEnds bool) {
	var frames [4]frame
	c := copier{frames: frames[:0], inliner: inliner{accept: inline}}
	c.reserve(f, extra)
	c.block = c.to.NewBlock().id
	c.push(f, site{})
	for {
		fr := &c.frames[len(c.frames)-1]
		if !c.copyBlocks(fr) {
			continue // with the frame of a callee
		}
		c.patch(fr)
		if len(c.frames) == 1 {
			break
		}
		c.leave(fr)
	}

	first := c.frames[0].first
	if f.tree != nil && !c.inlined {
		c.to.tree = mapTree(f.tree, func(b Block) Block { return Block{f, first[b.id]} })
	}
	f.takeBody(&c.to)
	return c.deadEnds
}

func (f *Func) takeBody(g *Func) {
	f.flowEdits++
	f.valueEdits += uint32(len(f.instrs)) + 1
	f.firstBlock = g.firstBlock
	f.lastBlock = g.lastBlock
	f.blocks = g.blocks
	f.tree = g.tree
	f.instrs = g.instrs
	f.words = g.words
	f.swizzles = g.swizzles
	f.locals = g.locals
	f.globals = g.globals
	f.callees = g.callees
	f.types = g.types
	f.rare = g.rare
}

func (c *copier) reserve(f *Func, extra int) {
	n := extra
	for i := range f.instrs {
		if f.instrs[i].op != 0 {
			n++
		}
	}
	n += n/8 + 4 // for the passes that follow
	c.to.pointerBits = f.pointerBits
	c.to.instrs, c.to.words = make([]instr, 0, n), make([]uint32, 0, 3*n)
	c.to.blocks = make([]block, 0, min(len(f.blocks), n)+extra/16+1)
}

// table returns n zeros that last until the present frame is left.
func (c *copier) table(n int) []uint32 {
	c.top += n
	t := c.tables[c.top-n : c.top : c.top]
	clear(t)
	return t
}

// push begins to copy f, whose entry continues the block being filled.
func (c *copier) push(f *Func, at site) {
	blocks, positions := len(f.blocks), len(f.readRare().positions.items)+1
	types, globals := len(f.types.items)+1, len(f.globals.items)+1
	if need := c.top + len(f.instrs) + 3*blocks + types + globals + len(f.locals) + positions; need > len(c.tables) {
		c.tables = make([]uint32, need+c.top) // the open frames keep the old array
	}
	fr := frame{from: f, current: f.firstBlock, next: f.blocks[f.firstBlock].first, site: at, base: c.top}
	fr.values = c.table(len(f.instrs))
	fr.first = c.table(blocks)
	fr.last = c.table(blocks)
	fr.types, fr.globals = c.table(types), c.table(globals)
	fr.locals, fr.positions = c.table(len(f.locals)), c.table(positions)
	fr.order = fr.reversePostorder(c.table(blocks))[1:]
	fr.first[fr.current] = c.block
	if len(c.frames) == cap(c.frames) { // append would grow a long chain in small steps
		c.frames = slices.Grow(c.frames, len(c.frames))
	}
	c.frames = append(c.frames, fr)
}

// reversePostorder lists the reachable blocks as [Flow.Order] does, and leaves their entries in
// last above zero. The path of the search grows from the start of room, the result from its end.
func (fr *frame) reversePostorder(room []uint32) []uint32 {
	tried := fr.last // how many edges, plus one
	depth, done := 1, len(room)
	room[0] = fr.current
	tried[fr.current] = 1
	for depth > 0 {
		b := room[depth-1]
		targets := Block{fr.from, b}.targets()
		if int(tried[b]) > len(targets) {
			depth, done = depth-1, done-1
			room[done] = b
			continue
		}
		succ := targets[len(targets)-int(tried[b])]
		tried[b]++
		if tried[succ] == 0 {
			room[depth] = succ
			tried[succ] = 1
			depth++
		}
	}
	return room[done:]
}

// copyBlocks copies the rest of fr and returns true, unless it stops to enter a callee.
func (c *copier) copyBlocks(fr *frame) (finished bool) {
	for {
		for fr.next != 0 {
			v := Value{f: fr.from, id: fr.next}
			in := v.instr()
			fr.next = in.next
			switch {
			case in.op == Phi:
				c.phi(fr, v)
			case in.op == Call && c.accept != nil && c.enter(fr, v):
				return false
			case in.op == LoadParam && fr.call != 0:
				fr.values[v.id] = c.argument(v.Param())
			case in.op == Return && fr.call != 0:
				c.noteReturn(fr, v)
			default:
				c.instruction(fr, v)
			}
		}
		fr.last[fr.current] = c.block
		if len(fr.order) == 0 {
			return true
		}
		fr.current = fr.order[0]
		fr.order = fr.order[1:]
		c.block = c.to.NewBlock().id
		fr.first[fr.current] = c.block
		fr.next = fr.from.blocks[fr.current].first
	}
}

// add appends a record like v's, whose operands come next.
func (c *copier) add(fr *frame, v Value, numSrcs int) {
	to, in := &c.to, v.instr()
	id, b := uint32(len(to.instrs)), &to.blocks[c.block]
	nsrc := to.beginOperands(numSrcs)
	to.instrs = append(to.instrs, instr{
		op: in.op, shape: in.shape, flags: in.flags, nsrc: nsrc, args: uint32(len(to.words)), block: c.block, prev: b.last,
	})
	if b.last == 0 {
		b.first = id
	} else {
		to.instrs[b.last].next = id
	}
	b.last = id
	fr.values[v.id] = id
	if fr.from.rare != nil || fr.pos != 0 {
		if pos := c.position(fr, v); pos != 0 {
			to.setPos(id, pos)
		}
	}
}

// position gives an inlined instruction that has no place in the source that of the call.
func (c *copier) position(fr *frame, v Value) uint32 {
	old := v.posWord()
	if old == 0 {
		return fr.pos
	}
	if fr.positions[old] == 0 {
		fr.positions[old] = c.to.writeRare().positions.add(v.Pos())
	}
	return fr.positions[old]
}

func (c *copier) instruction(fr *frame, v Value) {
	from := fr.from
	to := &c.to
	srcs := v.srcWords()
	c.add(fr, v, len(srcs))
	for _, word := range srcs {
		if word&swizzledBit == 0 {
			word = fr.values[from.follow(word)]
		} else {
			src := from.decodeSrc(word)
			src.id = fr.values[src.id]
			word = to.encodeSrc(src)
		}
		to.words = append(to.words, word)
	}
	if op := v.Op(); !op.IsALU() {
		start := len(to.words)
		to.words = append(to.words, v.dataWords()...)
		for i, id := range ops[op].indices {
			if holds := indexInfos[id].holds; holds >= holdsType {
				to.words[start+i] = c.index(fr, holds, to.words[start+i])
			}
		}
	}
}

// phi copies the sources that come from reachable blocks, with their old ids for patch to change.
func (c *copier) phi(fr *frame, v Value) {
	preds, n := v.preds(), 0
	for _, pred := range preds {
		if fr.last[pred] != 0 {
			n++
		}
	}
	c.add(fr, v, n)
	for _, words := range [...][]uint32{v.srcWords(), preds} {
		for i, word := range words {
			if fr.last[preds[i]] != 0 {
				c.to.words = append(c.to.words, word)
			}
		}
	}
}

// index moves what an index names to the new function's tables.
func (c *copier) index(fr *frame, holds indexKind, word uint32) uint32 {
	from, to := fr.from, &c.to
	switch {
	case holds == holdsType && word >= numPredeclared:
		known := &fr.types[word-numPredeclared]
		if *known == 0 {
			*known = to.encodeType(from.decodeType(word))
		}
		return *known
	case holds == holdsVar && word&1 != 0:
		known := &fr.locals[word>>1]
		if *known == 0 {
			*known = to.encodeVar(c.local(fr, from.decodeVar(word)))
		}
		return *known
	case holds == holdsVar:
		known := &fr.globals[word>>1]
		if *known == 0 {
			*known = to.encodeVar(from.decodeVar(word))
		}
		return *known
	case holds == holdsFunc:
		return to.encodeFunc(from.decodeFunc(word))
	case holds == holdsString:
		return to.encodeString(from.decodeString(word))
	case holds == holdsPrintf:
		return to.encodePrintf(from.decodePrintf(word))
	}
	return word
}

// local moves a variable of the function itself to the new body, and copies one of a callee.
func (c *copier) local(fr *frame, v *Variable) *Variable {
	if fr.call != 0 {
		return c.calleeLocal(v)
	}
	return c.addLocal(v)
}

func (c *copier) addLocal(v *Variable) *Variable {
	v.slot = uint32(len(c.to.locals))
	c.to.locals = append(c.to.locals, v)
	return v
}

// patch mends the phis, edges and declared merges of a body that has been copied.
func (c *copier) patch(fr *frame) {
	from, to := fr.from, &c.to
	for old, first := range fr.first {
		if first == 0 {
			continue
		}
		b, last := &from.blocks[old], fr.last[old]
		for id := b.first; from.instrs[id].op == Phi; id = from.instrs[id].next {
			phi := Value{f: to, id: fr.values[id]}
			srcs, preds := phi.srcWords(), phi.preds()
			for i := range srcs {
				srcs[i], preds[i] = fr.values[from.follow(srcs[i])], fr.last[preds[i]]
			}
		}
		targets := Block{to, last}.targets()
		for i, target := range targets {
			targets[i] = fr.first[target]
		}
		if cont := fr.first[b.cont]; cont != 0 { // a loop is declared where it starts, a choice where it is made
			to.blocks[first].merge = fr.first[b.merge]
			to.blocks[first].cont = cont
		} else if b.merge != 0 {
			to.blocks[last].merge = fr.first[b.merge]
		}
		if uint32(old) != from.firstBlock { // which heads no loop, and may continue a block that does
			to.blocks[first].hints.Unroll = b.hints.Unroll
			to.blocks[first].hints.UnrollCount = b.hints.UnrollCount
		}
		to.blocks[last].hints.Flatten = b.hints.Flatten
	}
}
