// Package analysis answers questions about a function: what dominates a block, which loops it has,
// what uses a value, where it is live, and among which work-items it is the same. It reads and never writes.
//
// Ask a [Cache] for each analysis where it is needed. It is computed on demand, and again once an
// edit has outdated it.
package analysis

import "github.com/spv2nir/spv2nir/nir"

// A Cache holds the analyses of one function. It belongs to the pass that runs, not to the
// function, which other compilations may be reading.
//
// What a method returns is a snapshot. A pass may go on reading it while it edits the function,
// until it asks for any analysis again: that reuses the storage of the outdated ones.
type Cache struct {
	f    *nir.Func
	turn uint64 // counts the times that f has been set, as the analyses refer to each other

	flow           cached[nir.Flow]
	postDominators cached[PostDominators]
	loops          cached[Loops]
	uses           cached[Uses]
	cooperation    cached[Cooperation]
	divergence     cached[Divergence]
	liveness       cached[Liveness]
	addresses      cached[Addresses]
	aliases        cached[Aliases]
}

// cached is one analysis, and the state of the function that it describes.
type cached[T any] struct {
	result   T
	turn     uint64
	revision uint32
}

// renew reports whether the result must be computed, and takes it that it will be.
func (c *cached[T]) renew(owner *Cache, revision uint32) bool {
	if c.turn == owner.turn && c.revision == revision {
		return false
	}
	c.turn = owner.turn
	c.revision = revision
	return true
}

// Of returns an empty cache for f, which must have a body.
func Of(f *nir.Func) *Cache { return &Cache{f: f, turn: 1} }

// SetFunc turns c to a function, and keeps its storage.
func (c *Cache) SetFunc(f *nir.Func) {
	if f != c.f {
		c.f = f
		c.turn++
	}
}

// Func returns the function that c describes.
func (c *Cache) Func() *nir.Func { return c.f }

// Flow returns the order of the blocks, their predecessors and their dominators.
func (c *Cache) Flow() *nir.Flow {
	if c.flow.renew(c, c.f.Revision().Flow) {
		c.flow.result.Compute(c.f)
	}
	return &c.flow.result
}

// PostDominators returns the blocks that lie on every way out of the function.
func (c *Cache) PostDominators() *PostDominators {
	if c.postDominators.renew(c, c.f.Revision().Flow) {
		c.postDominators.result.compute(c.f, c.Flow())
	}
	return &c.postDominators.result
}

// Loops returns the natural loops.
func (c *Cache) Loops() *Loops {
	if c.loops.renew(c, c.f.Revision().Flow) {
		c.loops.result.compute(c.f, c.Flow())
	}
	return &c.loops.result
}

// Uses returns the uses of each value.
func (c *Cache) Uses() *Uses {
	if c.uses.renew(c, c.f.Revision().Values) {
		c.uses.result.compute(c.f)
	}
	return &c.uses.result
}

// Cooperation returns how the function's work-items depend on each other.
func (c *Cache) Cooperation() Cooperation {
	if c.cooperation.renew(c, c.f.Revision().Values) {
		c.cooperation.result.compute(c.f)
	}
	return c.cooperation.result
}

// Divergence returns among which work-items each value is the same.
func (c *Cache) Divergence() *Divergence {
	if c.divergence.renew(c, c.f.Revision().Values) {
		c.divergence.result.compute(c)
	}
	return &c.divergence.result
}

// Liveness returns where each value is still needed.
func (c *Cache) Liveness() *Liveness {
	if c.liveness.renew(c, c.f.Revision().Values) {
		c.liveness.result.compute(c)
	}
	return &c.liveness.result
}

// Addresses returns each address as a base and a constant offset.
func (c *Cache) Addresses() *Addresses {
	if c.addresses.renew(c, c.f.Revision().Values) {
		c.addresses.result.reset(c.f)
	}
	return &c.addresses.result
}

// Aliases returns which accesses may touch the same memory.
func (c *Cache) Aliases() *Aliases {
	if c.aliases.renew(c, c.f.Revision().Values) {
		c.aliases.result.addresses = c.Addresses()
		c.aliases.result.origins.compute(c.f, c.Flow())
	}
	return &c.aliases.result
}
