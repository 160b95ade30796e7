package opt

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// SplitVars breaks local variables up into parts that are always loaded and stored whole.
func SplitVars(f *nir.Func, j *job.Job) (changed bool) { return splitVars(f, j, scanLocals(f, j)) }

func splitVars(f *nir.Func, j *job.Job, u *localUses) (changed bool) {
	var accesses []localAccess
	for i, use := range u.vars {
		if use.pinned || use.copied || !use.mixed || !j.Spend(1) {
			continue
		}
		before := f.ValueBound()
		accesses = accesses[:0]
		for at := use.first; at != 0; at = u.accesses[at-1].next {
			accesses = appendWhole(accesses, f, u.accesses[at-1])
		}
		splitVar(f, f.Locals()[i], accesses)
		j.Spend(f.ValueBound() - before - len(accesses)) // each access gives up a deref for the one it gets
		changed = true
	}
	return changed
}

// appendWhole appends a to list. If a is to a lane that is chosen at run time, it first replaces it
// by accesses to the whole vector.
func appendWhole(list []localAccess, f *nir.Func, a localAccess) []localAccess {
	if a.offset != anyLane {
		return append(list, a)
	}
	v := f.Value(int(a.id))
	b := nir.Before(v)
	vector := v.Src(0).Src(0)
	index := v.Src(0).Src(1)
	whole := b.Load(vector)
	list = append(list, localAccess{id: int32(whole.ID()), shape: whole.Shape()})
	if !a.store {
		replace(b, v, b.Extract(whole, index))
		return list
	}
	store := b.Store(vector, b.Insert(whole, v.Src(1), index))
	v.Remove()
	return append(list, localAccess{id: int32(store.ID()), shape: whole.Shape(), store: true})
}

// splitVar gives each run of overlapping accesses variables of its own.
func splitVar(f *nir.Func, local *nir.Variable, accesses []localAccess) {
	slices.SortFunc(accesses, func(a, b localAccess) int { return cmp.Or(int(a.offset-b.offset), int(a.id-b.id)) })
	for len(accesses) > 0 {
		first := accesses[0]
		n := 0
		end := int64(first.offset) + 1
		alike := true
		sizes := int64(0)
		for ; n < len(accesses) && int64(accesses[n].offset) < end; n++ {
			a := accesses[n]
			end = max(end, int64(a.offset)+a.shape.Bytes())
			alike = alike && a.offset == first.offset && a.shape == first.shape
			sizes |= int64(a.offset-first.offset) | int64(a.shape.LaneBytes())
		}
		if alike {
			splitOff(f, local.Name, accesses[:n])
		} else {
			splitIntoUnits(f, local.Name, accesses[:n], end, int(sizes&-sizes))
		}
		accesses = accesses[n:]
	}
}

// splitOff points accesses that are all alike at a new variable.
func splitOff(f *nir.Func, name string, accesses []localAccess) {
	part := f.NewLocal(name, f.Value(int(accesses[0].id)).Src(0).Type())
	for _, a := range accesses {
		v := f.Value(int(a.id))
		v.SetSrc(0, nir.Before(v).DerefVar(part))
	}
}

// splitIntoUnits serves accesses that differ with integers of unit bytes, which divides every lane and offset.
func splitIntoUnits(f *nir.Func, name string, accesses []localAccess, end int64, unit int) {
	start := accesses[0].offset
	units := make([]*nir.Variable, (end-int64(start))/int64(unit))
	for i := range units {
		units[i] = f.NewLocal(name, nir.IntType(8*unit))
	}
	for _, a := range accesses {
		v, own := f.Value(int(a.id)), units[int(a.offset-start)/unit:]
		if b := nir.Before(v); a.store {
			storeUnits(b, own, v.Src(1))
			v.Remove()
		} else {
			replace(b, v, loadUnits(b, own, a.shape))
		}
	}
}

func loadUnits(b *nir.Builder, units []*nir.Variable, shape nir.Shape) nir.Value {
	perLane := shape.LaneBytes() / int(units[0].Type.Size())
	value := b.Gather(shape.Lanes(), func(lane int) nir.Value {
		parts := b.Gather(perLane, func(i int) nir.Value { return b.Load(b.DerefVar(units[lane*perLane+i])) })
		return b.Bitcast(parts, 8*shape.LaneBytes())
	})
	if shape.Bits() == 1 {
		return b.INe(value, b.Imm(8, 0))
	}
	return value
}

func storeUnits(b *nir.Builder, units []*nir.Variable, value nir.Value) {
	if value.Bits() == 1 {
		value = b.B2I(value, 8)
	}
	for lane := range value.Lanes() {
		parts := b.Bitcast(value.Lane(lane), units[0].Type.Shape().Bits())
		for i := range parts.Lanes() {
			b.Store(b.DerefVar(units[lane*parts.Lanes()+i]), parts.Lane(i))
		}
	}
}

// replace is [nir.Value.ReplaceWith], except that a view gets its mov at b, which stands before v.
func replace(b *nir.Builder, v, with nir.Value) {
	if with.IsSwizzled() {
		with = b.Mov(with)
	}
	v.ReplaceWith(with)
}
