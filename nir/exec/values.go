package exec

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/alu"
)

func valueHandlers(t *handlerTable) {
	for op := range nir.Ops() {
		if op.IsALU() {
			t[op] = decodeALU
		}
	}
	t[nir.Const] = func(d *decoder, v nir.Value) {
		d.defineLanes(v, func(i int) reg { return d.constant(v.ConstLane(i)) })
	}
	t[nir.Undef] = func(d *decoder, v nir.Value) {
		d.defineLanes(v, func(int) reg { return d.constant(0) })
	}
	t[nir.LoadReg] = func(d *decoder, v nir.Value) { d.copyLanes(d.dests(v), d.irRegister(v, v.Shape())) }
	t[nir.StoreReg] = func(d *decoder, v nir.Value) { d.copyLanes(d.irRegister(v, v.Src(0).Shape()), d.lanes(v.Src(0))) }
	t[nir.Mov] = func(d *decoder, v nir.Value) { d.define(v, d.lanes(v.Src(0))...) }
	t[nir.Vec] = func(d *decoder, v nir.Value) {
		d.defineLanes(v, func(i int) reg { return d.src(v, i) })
	}
}

func (d *decoder) defineLanes(v nir.Value, lane func(i int) reg) {
	d.define(v, d.gather(v.Lanes(), lane)...)
}

func decodeALU(d *decoder, v nir.Value) { d.lanewise(v, alu.OfIn(d.k.shader.FloatMode(), v)) }

func (d *decoder) lanewise(v nir.Value, compute alu.Func) {
	for lane, dst := range d.dests(v) {
		var srcs [3]reg
		for i, src := range v.Srcs() {
			srcs[i] = d.lane(src, lane)
		}
		d.emit(func(w *worker, on items) error {
			compute.Run(&alu.Batch{Dst: w.col(dst), X: w.col(srcs[0]), Y: w.col(srcs[1]), Z: w.col(srcs[2]), Items: on})
			return nil
		})
	}
}

// An irRegister is what takes the place of phis in a function that has left SSA form.
type irRegister struct {
	number int
	shape  nir.Shape
}

func (d *decoder) irRegister(access nir.Value, shape nir.Shape) []reg {
	key := irRegister{access.Register(), shape}
	if d.variables[key] == nil {
		d.variables[key] = d.several(shape.Lanes(), d.lasting)
	}
	return d.variables[key]
}

func (d *decoder) copyLanes(to, from []reg) {
	moves := appendMoves(nil, to, from)
	d.emit(func(w *worker, on items) error {
		w.move(moves, on)
		return nil
	})
}
