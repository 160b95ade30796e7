package memory

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// RemoveDeadStores deletes the stores that nothing can read.
//
// A search goes forward from the store with the set of its bytes that are still in memory. On every
// path other stores must overwrite them all, or a local variable's function must end, before
// anything may see them. It never goes round a loop, where the same address may be another place.
func RemoveDeadStores(f *nir.Func, j *job.Job) (changed bool) {
	d := job.Scratch[storeRemover](j)
	d.accessList = listAccesses(f, j)
	d.reached = side.Zeroed(d.reached, f.BlockBound())
	d.later = d.later[:0]
	for i := len(d.entries) - 1; i >= 0 && !j.Cancelled(); i-- {
		if !d.entries[i].Value.Op().IsStore() || !isStore(d.at(i)) {
			continue
		}
		if d.isDead(i) {
			d.remove(i)
			changed = true
		} else {
			d.later.add(d.at(i))
		}
	}
	return changed
}

type storeRemover struct {
	*accessList
	later footprint // of the stores that follow

	// Of the present search:
	target  int
	isLocal bool
	steps   int
	work    []storePath
	reached []storeVisit // by block
}

// A byteSet has one bit for each byte of a store.
type byteSet uint64

const maxSetBytes = 64

// byteRange returns the bytes from start up to end, as far as a set has them.
func byteRange(start, end int64) byteSet {
	below := func(n int64) byteSet { return 1<<min(max(n, 0), maxSetBytes) - 1 }
	return below(end) &^ below(start)
}

type storePath struct {
	block nir.Block
	live  byteSet
}

type storeVisit struct {
	target int // from 1
	live   byteSet
}

func (d *storeRemover) isDead(target int) bool {
	x := d.at(target)
	d.isLocal = d.aliases.Local(x.Value.Src(0)) != nil && !isExplicit(x.Value.Op())
	if x.Size > maxSetBytes || !d.isLocal && !d.later.mayCover(x) {
		return false
	}
	d.target = target
	d.steps = maxSteps
	d.work = d.work[:0]
	dead := d.scan(storePath{x.Value.Block(), byteRange(0, x.Size)}, target+1)
	for dead && len(d.work) > 0 {
		path := side.Pop(&d.work)
		dead = d.scan(path, d.in(path.block).start)
	}
	return dead
}

// scan follows a path through its block from an entry on, and reports whether the store may still be dead.
func (d *storeRemover) scan(path storePath, start int) bool {
	x := d.at(d.target)
	for i := start; i < d.in(path.block).end; i++ {
		d.steps--
		later := d.at(i)
		if d.steps < 0 || later.Effects != nir.WritesMemory && d.aliases.Conflict(x, later) {
			return false
		}
		path.live &^= overwritten(x, later)
		if path.live == 0 {
			return true
		}
	}
	d.steps -= path.block.NumSuccs()
	if d.steps < 0 {
		return false
	}
	for succ := range path.block.Succs() {
		if d.flow.Retreats(path.block, succ) {
			return false
		}
		d.goOn(succ, path.live)
	}
	return path.block.NumSuccs() > 0 || d.isLocal
}

func (d *storeRemover) goOn(b nir.Block, live byteSet) {
	visit := &d.reached[b.ID()]
	if visit.target != d.target+1 {
		*visit = storeVisit{target: d.target + 1}
	}
	if fresh := live &^ visit.live; fresh != 0 {
		visit.live |= fresh
		d.work = append(d.work, storePath{b, fresh})
	}
}

func overwritten(x, later *analysis.Access) byteSet {
	if !isStore(later) || !x.SameBase(later) {
		return 0
	}
	start := x.To(later.Address)
	return byteRange(start, start+later.Size)
}
