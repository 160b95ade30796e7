package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Scalarize splits ALU instructions, phis, constants and undefined values into one for each lane.
// Vectors remain where other instructions take or give them, gathered by [nir.Vec] or [nir.Mov].
// The ops of [nir.Target.VectorOps] are split only into pieces as wide as that allows.
func Scalarize(j *job.Job) error {
	return rewriteAll(j, func(r *rewriter) { (&narrower{vectors: j.Target.VectorOps}).run(r) })
}

// A narrower splits instructions into pieces with no more lanes than its vectors have. Each becomes a vec of its
// pieces. ALU instructions and phis then look through that vec, so that mostly it goes unused.
type narrower struct {
	nir.Builder
	vectors    nir.VectorOps
	intrinsics bool // loads, stores and group operations are split too

	phis []phiPiece
}

// A lanePiece builds the part of an instruction from lane start up to end.
type lanePiece func(start, end int) nir.Value

// A phiPiece is a new phi that waits for its sources, as those may come later.
type phiPiece struct {
	phi      nir.Value
	start    int
	incoming []nir.Incoming // of the whole
}

func (n *narrower) run(r *rewriter) {
	f := r.f
	if !n.meetsWideValue(f) {
		return
	}
	firstNew := f.ValueBound()
	for block := range r.j.Flow().Order() {
		n.splitPhis(block)
		for v := range block.Values() {
			if r.stopped() {
				return
			}
			if v.ID() < firstNew && v.Op() != nir.Phi {
				n.Builder = *nir.Before(v)
				n.split(v)
			}
		}
	}
	n.completePhis()
	n.removeUnusedVectors(f)
}

// width returns the most lanes that v may have.
func (n *narrower) width(v nir.Value) int {
	if computes(v.Op()) {
		return n.vectors.Lanes(v.Op(), max(v.Src(0).Bits(), v.Bits()))
	}
	return n.vectors.Widest(v.Bits())
}

func (n *narrower) isWide(v nir.Value) bool { return v.Lanes() > 1 && v.Lanes() > n.width(v) }

func (n *narrower) meetsWideValue(f *nir.Func) bool {
	for v := range f.Values() {
		if n.isWide(v) {
			return true
		}
	}
	return false
}

func (n *narrower) split(v nir.Value) {
	switch op := v.Op(); {
	case op.IsIntrinsic() && n.intrinsics:
		n.splitIntrinsic(v)
	case movesLanes(op) || op.IsALU() && !n.isWide(v):
		n.lookThroughSources(v)
	case !n.isWide(v):
	case op.IsALU():
		n.replace(v, func(start, end int) nir.Value { return n.alu(v.Slice(start, end)) })
	case op == nir.Const:
		n.replace(v, func(start, end int) nir.Value { return n.constant(v.Slice(start, end)) })
	case op == nir.Undef:
		n.replace(v, func(start, end int) nir.Value { return n.Undef(nir.ShapeOf(v.Bits(), end-start)) })
	}
}

func pieces(lanes, width int, piece lanePiece) (parts []nir.Value) {
	for start := 0; start < lanes; start += width {
		parts = append(parts, piece(start, min(start+width, lanes)))
	}
	return parts
}

func (n *narrower) replace(v nir.Value, piece lanePiece) {
	v.ReplaceWith(n.Vec(pieces(v.Lanes(), n.width(v), piece)...))
}

// alu builds just the lanes that a view of an ALU instruction shows.
func (n *narrower) alu(view nir.Value) nir.Value {
	var srcs [3]nir.Value
	for i, src := range view.Srcs() {
		srcs[i] = n.gather(src)
	}
	return n.Rebuild(view.Def(), view.Shape(), srcs[:view.NumSrcs()]...)
}

func (n *narrower) constant(view nir.Value) nir.Value {
	var lanes [nir.MaxLanes]uint64
	for i := range view.Lanes() {
		lanes[i] = view.ConstLane(i)
	}
	return n.Const(view.Bits(), lanes[:view.Lanes()]...)
}

func movesLanes(op nir.Op) bool { return op == nir.Vec || op == nir.Mov }

// isGathered reports whether x shows lanes of a vec or mov that is too wide.
func (n *narrower) isGathered(x nir.Value) bool {
	return movesLanes(x.Op()) && n.isWide(x.Def())
}

// gather returns the lanes of x from where a wide vec or mov has them. That has been looked through in its turn.
func (n *narrower) gather(x nir.Value) nir.Value {
	if !n.isGathered(x) {
		return x
	}
	if x.Op() == nir.Mov {
		return x.Src(0)
	}
	return n.Gather(x.Lanes(), func(i int) nir.Value { return x.Def().Src(x.Channel(i)) })
}

func (n *narrower) lookThroughSources(v nir.Value) {
	for i, src := range v.Srcs() {
		if !n.isGathered(src) {
			continue
		}
		if src = n.gather(src); v.Op() == nir.Mov && !src.IsSwizzled() {
			v.ReplaceWith(src)
			return
		}
		v.SetSrc(i, src)
	}
}

func (n *narrower) splitPhis(block nir.Block) {
	body := nir.AtStart(block)
	for v := range block.Phis() {
		if !n.isWide(v) {
			continue
		}
		incoming := v.AppendIncoming(nil)
		parts := pieces(v.Lanes(), n.width(v), func(start, end int) nir.Value {
			phi := nir.Before(v).Phi(nir.ShapeOf(v.Bits(), end-start))
			n.phis = append(n.phis, phiPiece{phi, start, incoming})
			return phi
		})
		v.ReplaceWith(body.Vec(parts...))
	}
}

func (n *narrower) completePhis() {
	var sources []nir.Incoming
	for _, p := range n.phis {
		sources = append(sources[:0], p.incoming...)
		for i, in := range sources {
			n.Builder = *nir.AtEnd(in.Pred)
			piece := n.gather(in.Value.Current().Slice(p.start, p.start+p.phi.Lanes()))
			if piece.IsSwizzled() {
				piece = n.Mov(piece)
			}
			sources[i].Value = piece
		}
		p.phi.SetIncoming(sources)
	}
}

func (n *narrower) removeUnusedVectors(f *nir.Func) {
	used := make([]bool, f.ValueBound())
	for v := range f.Values() {
		for _, src := range v.Srcs() {
			used[src.ID()] = true
		}
	}
	for v := range f.Values() {
		if !used[v.ID()] && n.isGathered(v) {
			v.Remove()
		}
	}
}
