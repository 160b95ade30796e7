package exec

import "github.com/spv2nir/spv2nir/nir"

func controlHandlers(t *handlerTable) {
	t[nir.Phi] = func(d *decoder, v nir.Value) { d.define(v, d.several(v.Lanes(), d.lasting)...) }
	t[nir.Jump] = decodeJump
	t[nir.Branch] = decodeBranch
	t[nir.Switch] = decodeSwitch
	t[nir.Unreachable] = func(d *decoder, _ nir.Value) {
		d.emit(func(w *worker, on items) error { return w.fault(on[0], "it reaches code that is marked unreachable") })
	}
}

// An edge leads from one block to another, and sets the phis there.
type edge struct {
	to    *segment
	moves []move
}

func (e *edge) take(w *worker, on items) {
	if len(on) == 0 {
		w.recycle(on)
		return
	}
	w.move(e.moves, on)
	w.send(e.to, on)
}

// edge returns the edge between two blocks. One that leads back goes through the loop's latch,
// where those who finish an iteration early wait for the others.
func (d *decoder) edge(from, to nir.Block) *edge {
	key := [2]int{from.ID(), to.ID()}
	if e := d.edges[key]; e != nil {
		return e
	}
	e := &edge{to: d.head(to)}
	if d.flow.Rank(to) <= d.flow.Rank(from) {
		e.to = d.latch(to)
	}
	d.edges[key] = e
	return e
}

func (d *decoder) latch(header nir.Block) *segment {
	block, top := &d.blocks[d.flow.Rank(header)], d.head(header)
	if block.latch == nil {
		block.latch = &segment{loop: top, steps: []sourcedStep{{source: d.current, do: func(w *worker, on items) error {
			w.iterate(top, on)
			return nil
		}}}}
	}
	return block.latch
}

func decodeJump(d *decoder, v nir.Value) {
	e := d.edge(v.Block(), v.Block().Succ(0))
	d.emit(func(w *worker, on items) error {
		e.take(w, on)
		return nil
	})
}

func decodeBranch(d *decoder, v nir.Value) {
	b, cond := v.Block(), d.src(v, 0)
	then, otherwise := d.edge(b, b.Succ(0)), d.edge(b, b.Succ(1))
	d.emit(func(w *worker, on items) error {
		yes, no := w.split(on, w.col(cond), 1)
		otherwise.take(w, no)
		then.take(w, yes)
		return nil
	})
}

func decodeSwitch(d *decoder, v nir.Value) {
	b := v.Block()
	x := d.src(v, 0)
	choice := d.temp()
	edges := []*edge{d.edge(b, b.Succ(0))}
	edgeOf := make(map[uint64]uint64, v.NumCases()) // a missing value gives 0, the default
	for i := range v.NumCases() {
		edgeOf[v.Case(i).Value] = uint64(len(edges))
		edges = append(edges, d.edge(b, v.Case(i).Target))
	}
	d.emit(func(w *worker, on items) error {
		x, choice := w.col(x), w.col(choice)
		for _, i := range on {
			choice[i] = edgeOf[x[i]]
		}
		return w.fanOut(on, choice, func(chosen uint64, on items) error {
			edges[chosen].take(w, on)
			return nil
		})
	})
}

// connectPhis gives each edge its moves, now that all sources have registers.
func (d *decoder) connectPhis() {
	d.stretch++
	for b := range d.flow.Order() {
		if b.First().Op() != nir.Phi {
			continue
		}
		targets := map[reg]bool{}
		for phi := range b.Phis() {
			regs := d.values[phi.ID()].regs
			for _, r := range regs {
				targets[r] = true
			}
			for i, src := range phi.Srcs() {
				e := d.edge(phi.Pred(i), b)
				e.moves = appendMoves(e.moves, regs, d.lanes(src))
			}
		}
		for pred := range d.flow.Preds(b) {
			e := d.edge(pred, b)
			e.moves = d.sequence(e.moves, targets)
		}
	}
}

// sequence makes moves act as if all at once, by first saving each source that is also a target.
func (d *decoder) sequence(moves []move, targets map[reg]bool) []move {
	var saves []move
	for i, m := range moves {
		if targets[m.from] {
			moves[i].from = d.lasting()
			saves = append(saves, move{moves[i].from, m.from})
		}
	}
	if saves == nil {
		return moves
	}
	return append(saves, moves...)
}
