package nir

// Compact deletes unreachable blocks and unused locals, forgets the callees and globals that f no
// longer refers to, and renumbers the rest densely in reverse postorder. A tree is kept.
// Every Value, Block and side table of f is invalid afterwards.
func (f *Func) Compact() {
	if !f.HasBody() {
		return
	}
	old := *f
	var fl Flow
	fl.Compute(&old)
	*f = Func{Name: f.Name, Params: f.Params, Result: f.Result, Linkage: f.Linkage, Inline: f.Inline, pointerBits: f.pointerBits}

	c := compactor{
		from: &old, to: f,
		values: make([]uint32, len(old.instrs)), blocks: make([]uint32, len(old.blocks)), locals: make([]bool, len(old.locals)),
	}
	count := uint32(0)
	for b := range fl.Order() {
		c.blocks[b.id] = f.NewBlock().id
		for v := range b.Values() {
			count++
			c.values[v.id] = count
		}
	}
	f.Reserve(int(count + count/4))
	for b := range fl.Order() {
		c.block(b)
	}
	f.tree = c.nodes(old.tree)
}

type compactor struct {
	from, to       *Func
	values, blocks []uint32 // new ids by old
	locals         []bool   // which have moved
}

func (c *compactor) block(b Block) {
	at := Builder{f: c.to, block: c.blocks[b.id]}
	merge, cont := b.Merge()
	at.Block().SetMerge(c.to.block(c.blocks[merge.id]), c.to.block(c.blocks[cont.id]))
	for v := range b.Values() {
		at.SetPos(v.Pos())
		if v.Op() == Phi {
			c.phi(&at, v)
		} else {
			c.instruction(&at, v)
		}
	}
	targets := at.Block().targets()
	for i, target := range targets {
		targets[i] = c.blocks[target]
	}
}

func (c *compactor) phi(at *Builder, v Value) {
	var srcs, preds []uint32
	for i, src := range v.Srcs() {
		if pred := c.blocks[v.preds()[i]]; pred != 0 {
			srcs, preds = append(srcs, c.values[src.id]), append(preds, pred)
		}
	}
	at.insert(Phi, v.Shape(), c.to.beginOperands(len(srcs)))
	c.to.words = append(append(c.to.words, srcs...), preds...)
}

func (c *compactor) instruction(at *Builder, v Value) {
	f := c.to
	at.insert(v.Op(), v.Shape(), f.beginOperands(v.NumSrcs())).instr().flags = v.Flags()
	for _, src := range v.Srcs() {
		src.id = c.values[src.id]
		f.words = append(f.words, f.encodeSrc(src))
	}
	start := len(f.words)
	f.words = append(f.words, v.dataWords()...)
	for i, id := range ops[v.Op()].indices {
		f.words[start+i] = c.index(indexInfos[id].holds, f.words[start+i])
	}
}

// index moves what an index names to the new function's tables.
func (c *compactor) index(holds indexKind, word uint32) uint32 {
	switch holds {
	case holdsType:
		return c.to.encodeType(c.from.decodeType(word))
	case holdsFunc:
		return c.to.encodeFunc(c.from.decodeFunc(word))
	case holdsString:
		return c.to.encodeString(c.from.decodeString(word))
	case holdsPrintf:
		return c.to.encodePrintf(c.from.decodePrintf(word))
	case holdsVar:
		v := c.from.decodeVar(word)
		if v.Mode == ModeFunction && !c.locals[word>>1] {
			c.locals[word>>1], v.slot = true, uint32(len(c.to.locals))
			c.to.locals = append(c.to.locals, v)
		}
		return c.to.encodeVar(v)
	}
	return word
}

func (c *compactor) nodes(nodes []Node) []Node {
	for i, n := range nodes {
		nodes[i] = Node{n.Kind, c.to.block(c.blocks[n.Block.id]), c.nodes(n.Then), c.nodes(n.Else), c.nodes(n.Body)}
	}
	return nodes
}
