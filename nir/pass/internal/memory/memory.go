// Package memory has the passes that remove, move, merge and split accesses to memory. None adds
// an access to memory that the program would not touch, and none moves one across anything that
// [analysis.Aliases.Conflict] says may see it.
package memory

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// maxSteps is how many accesses and blocks one search looks at. It keeps the cost linear.
const maxSteps = 128

// An accessList has all that a function does to memory, block by block.
type accessList struct {
	aliases *analysis.Aliases
	flow    *nir.Flow
	entries []entry
	spans   []span // by block
}

// A span is a range of entries.
type span struct{ start, end int }

// An entry is described when it is first needed, so that its address gains from what has been
// replaced until then. A copy has two: its read, and then its write.
type entry struct {
	analysis.Access
	described bool
	isSource  bool
}

// listAccesses returns the list for f, in storage that the next call reuses.
func listAccesses(f *nir.Func, j *job.Job) *accessList {
	l := job.Scratch[accessList](j)
	l.flow = j.Flow()
	l.entries = l.entries[:0]
	l.spans = side.Zeroed(l.spans, f.BlockBound())
	for b := range l.flow.Order() {
		start := len(l.entries)
		for v := range b.Values() {
			if v.Op().IsCopy() {
				l.entries = append(l.entries, entry{Access: analysis.Access{Value: v}, isSource: true})
			}
			if v.Op().Effects() != 0 {
				l.entries = append(l.entries, entry{Access: analysis.Access{Value: v}})
			}
		}
		l.spans[b.ID()] = span{start, len(l.entries)}
	}
	l.aliases = j.Aliases()
	return l
}

func (l *accessList) in(b nir.Block) span { return l.spans[b.ID()] }

func (l *accessList) at(i int) *analysis.Access {
	e := &l.entries[i]
	switch {
	case e.described:
	case e.isSource:
		e.Access = l.aliases.Source(e.Value)
	default:
		e.Access = l.aliases.Access(e.Value)
	}
	e.described = true
	return &e.Access
}

// remove deletes the instruction of an entry, which then conflicts with nothing.
func (l *accessList) remove(i int) {
	l.entries[i].Value.Remove()
	l.forget(i)
}

func (l *accessList) forget(i int) {
	l.entries[i] = entry{Access: analysis.Access{ReadOnly: true}, described: true}
}

func isLoad(x *analysis.Access) bool { return x.Plain && x.Effects == nir.ReadsMemory }

func isStore(x *analysis.Access) bool { return x.Plain && x.Effects == nir.WritesMemory }

// content returns what a load has read or a store writes.
func content(v nir.Value) nir.Value {
	if i, ok := v.Op().StoredSrc(); ok {
		return v.Src(i)
	}
	return v.Current()
}

// isExplicit reports whether op accesses memory at an address that is no deref.
func isExplicit(op nir.Op) bool {
	i, ok := op.AddressSrc()
	return ok && op.SrcClass(i) != nir.ClassDeref
}

// locationOf returns the sources of an access that say where it goes, with room for one more.
func locationOf(v nir.Value) []nir.Value {
	last, _ := v.Op().AddressSrc()
	srcs := make([]nir.Value, last+1, last+2)
	for i := range srcs {
		srcs[i] = v.Src(i)
	}
	return srcs
}

// A footprint tells cheaply that nothing like an access has been added to it. For each base it has
// one bit for every four bytes, and the bits repeat after 256 bytes.
type footprint []uint64

func wordsOf(x *analysis.Access) (words uint64) {
	for word := x.Offset >> 2; word <= (x.Offset+x.Size-1)>>2; word++ {
		words |= 1 << (word & 63)
	}
	return words
}

func (p *footprint) add(x *analysis.Access) {
	*p = side.Extended(*p, x.Base+1)
	(*p)[x.Base] |= wordsOf(x)
}

func (p *footprint) mayCover(x *analysis.Access) bool {
	return x.Base < len(*p) && wordsOf(x)&^(*p)[x.Base] == 0
}
