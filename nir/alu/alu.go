// Package alu computes NIR's ALU ops. The constant folder and the executor both use it, so a
// program means the same whether an instruction runs at compile time or at run time.
//
// A lane is always a uint64 that holds its bits, zero-extended. Each op is one small Go function,
// named by the op table; the loops that apply it to many lanes are generated.
package alu

import "github.com/spv2nir/spv2nir/nir"

//go:generate go run ../../gen/alugen

// A Func is a lane-by-lane ALU op at fixed bit sizes.
type Func struct {
	op       nir.Op
	flags    nir.Flags
	from, to size
	flush    bool          // of 32-bit floats
	rare     nir.FloatMode // the rest of the mode, if it bears on the op
}

// NewIn returns op for sources and a result of the given bit sizes, as it is computed in a mode.
func NewIn(mode nir.FloatMode, op nir.Op, srcBits, resultBits int, flags nir.Flags) Func {
	f := Func{op: op, flags: flags, from: size(srcBits), to: size(resultBits), flush: mode.Flushes(32)}
	f.rare = f.rareMode(mode)
	return f
}

// OfIn returns what v computes in each lane, in a mode. It must be an ALU instruction other than [nir.Vec].
func OfIn(mode nir.FloatMode, v nir.Value) Func {
	return NewIn(mode, v.Op(), v.Src(0).Bits(), v.Bits(), v.Flags())
}

// New is [NewIn] for the default mode or, with flushDenormals, for [nir.Flush32].
func New(op nir.Op, srcBits, resultBits int, flags nir.Flags, flushDenormals bool) Func {
	return NewIn(flushing(flushDenormals), op, srcBits, resultBits, flags)
}

// Of is [OfIn] for the default mode or, with flushDenormals, for [nir.Flush32].
func Of(v nir.Value, flushDenormals bool) Func { return OfIn(flushing(flushDenormals), v) }

// Fold is [FoldIn] for the default mode or, with flushDenormals, for [nir.Flush32].
func Fold(v nir.Value, flushDenormals bool) (lanes [nir.MaxLanes]uint64, ok bool) {
	return FoldIn(flushing(flushDenormals), v)
}

func flushing(flushDenormals bool) nir.FloatMode {
	if flushDenormals {
		return nir.Flush32
	}
	return 0
}

// A Batch is the operands of many evaluations: for each i in Items, Dst[i] is computed from X[i],
// Y[i] and Z[i]. Sources that the op does not have may be nil, and Dst may be one of the sources.
type Batch struct {
	Dst, X, Y, Z []uint64
	Items        []uint16
}

// Run computes a batch of lanes.
func (f Func) Run(b *Batch) {
	if f.rare != 0 {
		f.runInRareMode(b)
	} else {
		f.run(b)
	}
}

// Eval computes one lane. It ignores sources that the op does not have.
func (f Func) Eval(x, y, z uint64) uint64 {
	lanes := [...]uint64{x, y, z}
	f.Run(&Batch{Dst: lanes[:1], X: lanes[:1], Y: lanes[1:], Z: lanes[2:], Items: []uint16{0}})
	return lanes[0]
}

// FoldIn returns the lanes that v has in a mode, if it is an ALU instruction whose sources are all constants.
func FoldIn(mode nir.FloatMode, v nir.Value) (lanes [nir.MaxLanes]uint64, ok bool) {
	if !v.Op().IsALU() {
		return lanes, false
	}
	for _, src := range v.Srcs() {
		if src.Op() != nir.Const {
			return lanes, false
		}
	}
	if v.Op() == nir.Vec {
		for i := range v.Lanes() {
			lanes[i] = v.Src(v.Channel(i)).ConstLane(0)
		}
		return lanes, true
	}
	var srcs [3][nir.MaxLanes]uint64
	for n, src := range v.Srcs() {
		for i := range v.Lanes() {
			srcs[n][i] = src.ConstLane(i)
		}
	}
	every := [nir.MaxLanes]uint16{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	OfIn(mode, v).Run(&Batch{lanes[:], srcs[0][:], srcs[1][:], srcs[2][:], every[:v.Lanes()]})
	return lanes, true
}
