package analysis

import "github.com/spv2nir/spv2nir/nir"

// Cooperation says in which ways the work-items that run a function depend on each other. Where
// they do not, its control flow may take any shape that computes the same for each.
type Cooperation struct {
	// Barriers are reached by a whole group, or not at all.
	Barriers bool
	// GroupOps give results that depend on which work-items reach them together. A call may hold one.
	GroupOps bool
	// Atomics may be how one work-item waits in a loop for another.
	Atomics bool
}

func (c *Cooperation) compute(f *nir.Func) {
	*c = Cooperation{}
	for v := range f.Values() {
		switch op := v.Op(); {
		case op == nir.Barrier:
			c.Barriers = true
		case op.IsConvergent():
			c.GroupOps = true
		case op.Effects()&nir.OrdersMemory != 0:
			c.Atomics = true
		}
	}
}
