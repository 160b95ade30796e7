package opt

import (
	"math"
	"slices"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// localUses says how a function uses its local variables. It goes by byte offsets, not by types, and
// so sees through casts and conversions.
type localUses struct {
	places   []place    // by value
	vars     []localUse // by variable
	accesses []localAccess
	copies   []localCopy
	phis     []int32
}

// A place is where in a local variable a deref points.
type place struct {
	local  int32 // from 1; 0 if the value is no such deref
	offset int32
}

// anyLane is the offset of a lane, chosen at run time, of a variable that is one vector.
const anyLane = -1

type localUse struct {
	// pinned variables stay in memory: their address escapes, or an access is volatile, out of
	// bounds or at an unknown offset.
	pinned bool
	copied bool
	mixed  bool // its loads and stores differ in offset or shape

	first, last int32 // its accesses, in reverse postorder; from 1
}

// A localAccess is a load or a store.
type localAccess struct {
	place
	id    int32
	next  int32 // of the same variable
	shape nir.Shape
	store bool
}

type localCopy struct {
	id, size int32
	dst, src place
}

// maxSplitCopy is the size of the largest copy that becomes loads and stores.
const maxSplitCopy = 1024

// scanLocals finds out how f uses its local variables.
func scanLocals(f *nir.Func, j *job.Job) *localUses {
	u := job.Scratch[localUses](j)
	u.places = side.Zeroed(u.places, f.ValueBound())
	u.vars = side.Zeroed(u.vars, len(f.Locals()))
	u.copies = u.copies[:0]
	u.phis = u.phis[:0]
	u.accesses = slices.Grow(u.accesses[:0], f.ValueBound()/2) // about their share of unoptimized code
	for b := range j.Flow().Order() {
		for v := range b.Values() {
			u.visit(v)
		}
	}
	for _, id := range u.phis { // their sources may come after them
		u.escape(f.Value(int(id)), 0)
	}
	return u
}

func (u *localUses) visit(v nir.Value) {
	switch op := v.Op(); {
	case op == nir.DerefVar:
		u.root(v)
	case op.IsDeref():
		u.derive(v)
		u.escape(v, 1)
	case op == nir.LoadDeref:
		u.access(v, v.Shape())
	case op == nir.StoreDeref:
		u.access(v, v.Src(1).Shape())
		u.escape(v, 1)
	case op.IsCopy():
		u.copy(v)
		u.escape(v, 2)
	case op == nir.Phi:
		u.phis = append(u.phis, int32(v.ID()))
	default:
		u.escape(v, 0)
	}
}

func (u *localUses) pin(at place) {
	if at.local != 0 {
		u.vars[at.local-1].pinned = true
	}
}

// isFree reports whether at lies in a variable that need not stay in memory.
func (u *localUses) isFree(at place) bool { return at.local != 0 && !u.vars[at.local-1].pinned }

// escape pins what the sources of v point into, from the given one on.
func (u *localUses) escape(v nir.Value, from int) {
	i := 0
	for id := range v.SrcIDs() {
		if i >= from {
			u.pin(u.places[id])
		}
		i++
	}
}

func (u *localUses) root(pointer nir.Value) {
	if v := pointer.Var(); v.Mode == nir.ModeFunction {
		u.places[pointer.ID()].local = int32(v.Index() + 1)
		if v.Access&nir.AccessVolatile != 0 || v.Type.Size() > math.MaxInt32 {
			u.pin(u.places[pointer.ID()])
		}
	}
}

func sizeOfLocal(f *nir.Func, at place) int64 { return f.Locals()[at.local-1].Type.Size() }

// contains reports whether size bytes from at on lie inside the variable.
func contains(f *nir.Func, at place, size int64) bool {
	return at.offset >= 0 && int64(at.offset)+size <= sizeOfLocal(f, at)
}

func (u *localUses) derive(pointer nir.Value) {
	at := u.places[pointer.Src(0).ID()]
	if !u.isFree(at) {
		return
	}
	parent, related := deref.Parent(pointer)
	step, constant := deref.StepOffset(pointer)
	switch offset := int64(at.offset) + step; {
	case !related || at.offset == anyLane:
		u.pin(at)
	case constant && 0 <= offset && offset <= sizeOfLocal(pointer.Func(), at):
		u.places[pointer.ID()] = place{at.local, int32(offset)}
	case !constant && pointer.Op() == nir.DerefArray && at.offset == 0 && isWholeVector(parent, at):
		u.places[pointer.ID()] = place{at.local, anyLane}
	default:
		u.pin(at)
	}
}

// isWholeVector rules out a vector that is part of a variable, as compilers index past its end to reach the next.
func isWholeVector(pointer nir.Value, at place) bool {
	return pointer.Type().Kind() == nir.KindVector && pointer.Type().Size() == sizeOfLocal(pointer.Func(), at)
}

func (u *localUses) access(v nir.Value, shape nir.Shape) {
	at := u.places[v.Src(0).ID()]
	if !u.isFree(at) {
		return
	}
	if v.IsVolatile() || at.offset != anyLane && !contains(v.Func(), at, shape.Bytes()) {
		u.pin(at)
		return
	}
	u.accesses = append(u.accesses, localAccess{place: at, id: int32(v.ID()), shape: shape, store: v.Op() == nir.StoreDeref})
	use, n := &u.vars[at.local-1], int32(len(u.accesses))
	if use.first == 0 {
		use.first = n
		use.mixed = at.offset == anyLane
	} else {
		previous := &u.accesses[use.last-1]
		previous.next = n
		use.mixed = use.mixed || previous.offset != at.offset || previous.shape != shape
	}
	use.last = n
}

func (u *localUses) copy(v nir.Value) {
	dst, src := u.places[v.Src(0).ID()], u.places[v.Src(1).ID()]
	size, known := uint64(v.Src(0).Type().Size()), true
	if v.Op() == nir.MemcpyDeref {
		size, known = v.Src(2).Uint()
	}
	for _, at := range [...]place{dst, src} {
		if !u.isFree(at) {
			continue
		}
		u.vars[at.local-1].copied = true
		if !known || size > maxSplitCopy || v.IsVolatile() || !contains(v.Func(), at, int64(size)) {
			u.pin(at)
		}
	}
	if u.isFree(dst) || u.isFree(src) {
		u.copies = append(u.copies, localCopy{int32(v.ID()), int32(size), dst, src})
	}
}
