package conform

import (
	"context"
	"encoding/binary"
	"errors"
	"math"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// A Cost is the mean number of instructions that a work-item executes, under the preset for GPUs, for
// ordinary operands. Each ALU op, phi and intrinsic counts once; constants, moves and jumps are free.
// Loading the operands and storing the results is left out.
type Cost struct {
	Mathlib float64 `json:"mathlib"`
	// Libclc is with its corrections. It is 0 if there is no libclc.
	Libclc float64 `json:"libclc,omitempty"`
}

// cost measures an overload with both libraries. The libclc is that of the options, or else the system's.
func (s *suite) cost(ctx context.Context, o overload) (*Cost, error) {
	ours, err := s.count(ctx, o, &spv2nir.Libclc{Path: clc.Builtin})
	if err != nil {
		return nil, err
	}
	theirs, err := s.count(ctx, o, s.peer)
	if err != nil && !errors.Is(err, clc.ErrNotFound) {
		return nil, err
	}
	return &Cost{ours, theirs}, nil
}

func (s *suite) count(ctx context.Context, o overload, library *spv2nir.Libclc) (float64, error) {
	counting := suite{Options: Options{PointerBits: s.PointerBits, Compile: s.Compile, Transform: addCounter}}
	counting.Compile.Libclc = library
	counting.Compile.Preset = "gpu"
	t := &test{overload: o}
	if err := counting.compile(ctx, t); err != nil {
		return 0, err
	}
	launch := newLaunch(o, t.columns, s.ordinarySample(o))
	counter := make([]byte, 4)
	launch.Buffers = append(launch.Buffers, counter)
	if _, err := Interpret(ctx, t.kernel, launch); err != nil {
		return 0, err
	}
	return float64(binary.LittleEndian.Uint32(counter)) / float64(launch.Items), nil
}

// ordinarySample draws floats of either sign from 1/16 to 16 and integers up to 8, where the results are finite.
func (s *suite) ordinarySample(o overload) *sample {
	const size = 4 * groupSize
	source := newSampler(o.family, 0, s.edges)
	source.sample = newSample(o.family, size)
	for tries := 0; source.sample.size < size && tries < 100*size; tries++ {
		before := source.sample.size
		source.try(func(t *trial) {
			for i, c := range t.operands {
				for lane := range t.in[i] {
					t.in[i][lane] = uint64(source.between(1, 8))
					if c.element.IsFloat() {
						t.in[i][lane] = formatOf(c.element).Encode(math.Copysign(source.magnitude(-4, 3), source.Float64()-0.5))
					}
				}
			}
		})
		if !source.next.isFinite() {
			source.sample.size = before
		}
	}
	return source.sample
}

// addCounter gives the kernel a last argument, to which each block adds the number of its instructions.
func addCounter(s *nir.Shader) error {
	entry := s.Entries[0]
	f := entry.Func
	size := int64(s.PointerBits / 8)
	counter := &nir.Variable{
		Name: "counter", Mode: nir.ModeKernelInput, Type: nir.PointerType(nir.ModeGlobal, s.PointerBits),
		Offset: size * int64(len(entry.Args)), Placed: true,
	}
	entry.Args = append(entry.Args, nir.Arg{Var: counter})
	s.Vars = append(s.Vars, counter)

	leadsToBuffer := make([]bool, f.ValueBound())
	for block := range f.Blocks() {
		n := 0
		for v := range block.Values() {
			isAccess := v.Op() == nir.LoadKernelInput || v.Op().IsIntrinsic() && v.NumSrcs() == 0 && v.Op() != nir.LoadVarAddress
			for _, src := range v.Srcs() {
				isAccess = isAccess || leadsToBuffer[src.ID()]
			}
			leadsToBuffer[v.ID()] = isAccess && v.Op() != nir.LoadGlobal
			if !isAccess && !isFree(v.Op()) {
				n++
			}
		}
		b := nir.AtEnd(block)
		address := b.LoadKernelInput(nir.ShapeOf(s.PointerBits, 1), b.Imm32(int(counter.Offset)), 0, int(size))
		b.GlobalAtomic(address, b.Imm32(n), nir.AtomicIAdd, nir.ScopeDevice, 0, 0)
	}
	return nil
}

func isFree(op nir.Op) bool {
	return op == nir.Const || op == nir.Undef || op == nir.Mov || op == nir.Vec || op.IsTerminator()
}
