package nir

import "slices"

// Clone adds an instruction just like v, which is of the same function and is no phi or terminator.
func (b *Builder) Clone(v Value) Value {
	require(v.f == b.f && v.Op() != Phi && !v.Op().IsTerminator(), "that instruction cannot be cloned on its own")
	return b.clone(v.Def())
}

func (b *Builder) clone(v Value) Value {
	f, in := b.f, *v.instr()
	srcs, data := v.srcWords(), v.dataWords()
	at := *b
	at.pos = v.posWord()
	clone := at.insert(in.op, in.shape, f.beginOperands(len(srcs)))
	clone.instr().flags = in.flags
	f.words = append(append(f.words, srcs...), data...)
	return clone
}

// A Cloner copies blocks within their function. The zero Cloner is ready for use. It remembers
// the last region that it has copied.
type Cloner struct {
	values, blocks []uint32 // by original: its copy, or 0
	originals      []uint32 // the entries of values that are set
	region         []Block
}

// Clone copies a region of blocks, and places the copies after the given block.
//
// Edges and uses within the region lead to the copies. Edges that leave it keep their targets,
// whose phis gain sources. No edge enters the copy: lead one there with [RedirectEdge]. If values
// of the region are used outside it, give them and their copies to [Func.RepairSSA].
func (c *Cloner) Clone(region []Block, after Block) {
	f := after.f
	c.forget(f)
	c.region = append(c.region, region...)
	for _, b := range region {
		after = f.NewBlockAfter(after)
		c.blocks[b.id] = after.id
		at := AtEnd(after)
		for v := range b.Values() {
			c.values[v.id] = at.clone(v).id
			c.originals = append(c.originals, v.id)
		}
	}
	for _, b := range region {
		c.connect(b)
	}
}

func (c *Cloner) forget(f *Func) {
	for _, id := range c.originals {
		c.values[id] = 0
	}
	for _, b := range c.region {
		c.blocks[b.id] = 0
	}
	c.originals = c.originals[:0]
	c.region = c.region[:0]
	c.values = extended(c.values, max(len(c.values), f.ValueBound()))
	c.blocks = extended(c.blocks, max(len(c.blocks), f.BlockBound()))
}

// connect makes the copy of b refer to copies.
func (c *Cloner) connect(b Block) {
	f, clone := b.f, c.Block(b)
	clone.dropPreds(func(id uint32) bool { return c.blocks[id] == 0 })
	for v := range clone.Values() {
		for i, word := range v.srcWords() {
			v.srcWords()[i] = f.encodeSrc(c.Value(f.decodeSrc(word)))
		}
		if v.Op() == Phi {
			for i, pred := range v.preds() {
				v.preds()[i] = c.blocks[pred]
			}
		}
	}

	targets := clone.targets()
	for i, target := range targets {
		targets[i] = c.Block(Block{f, target}).id
	}
	for _, target := range slices.Compact(slices.Sorted(slices.Values(b.targets()))) {
		if c.blocks[target] != 0 {
			continue
		}
		for phi := range (Block{f, target}).Phis() {
			phi.addIncoming(Incoming{clone, c.Value(phi.From(b))})
		}
	}

	merge, cont := b.Merge()
	clone.SetMerge(c.Block(merge), c.Block(cont))
	clone.SetHints(b.Hints())
}

// Value returns the copy of v, with the same swizzle, or v itself if it lies outside the region.
func (c *Cloner) Value(v Value) Value {
	if int(v.id) < len(c.values) && c.values[v.id] != 0 {
		v.id = c.values[v.id]
	}
	return v
}

// Block returns the copy of b, or b itself if it lies outside the region.
func (c *Cloner) Block(b Block) Block {
	if int(b.id) < len(c.blocks) && c.blocks[b.id] != 0 {
		b.id = c.blocks[b.id]
	}
	return b
}
