package batch

// assignSlots lets registers that live within one block share buffers, so that few are in the cache at once.
func (c *compiler) assignSlots() {
	type place struct{ block, step int }
	defined, lastUse := map[reg]int{}, map[reg]place{}
	lasting := map[reg]bool{}
	for _, r := range c.results {
		lasting[r] = true
	}
	for id, b := range c.blocks {
		for _, s := range b.steps {
			defined[s.dst] = id
		}
	}
	for id, b := range c.blocks {
		for i, s := range b.steps {
			for _, src := range s.srcs {
				lastUse[src] = place{id, i}
				lasting[src] = lasting[src] || defined[src] != id
			}
		}
		lasting[b.cond] = true
		for _, e := range b.edges {
			for _, copied := range e.copies {
				lasting[copied.src] = true
			}
		}
	}

	newSlot := func() int {
		c.numSlots++
		return c.numSlots - 1
	}
	for r := range c.slots {
		if _, isConstant := c.constants[reg(r)]; !isConstant && (lasting[reg(r)] || defined[reg(r)] == 0) {
			c.slots[r] = newSlot()
		}
	}
	var free []int
	for id, b := range c.blocks {
		for i, s := range b.steps {
			for _, src := range s.srcs {
				if !lasting[src] && lastUse[src] == (place{id, i}) {
					free = append(free, c.slots[src])
					delete(lastUse, src)
				}
			}
			if lasting[s.dst] {
				continue
			}
			if len(free) == 0 {
				free = append(free, newSlot())
			}
			c.slots[s.dst] = free[len(free)-1]
			free = free[:len(free)-1]
		}
	}
}
