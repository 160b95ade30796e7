package conform

import (
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

var readableSpaces = []clc.Space{clc.Private, clc.Global, clc.Constant, clc.Local, clc.Generic}

// A vectorAccess defines one of the vload and vstore instructions. Each trial has a stretch of memory
// with room for two vectors, and an offset of 0 or 1. A store must leave the rest of it alone.
type vectorAccess struct {
	types   []clc.Base // of the vector
	widths  []int
	modes   []rounding
	store   bool
	half    bool // memory holds halves
	aligned bool
}

func memoryInstructions() map[spirv.CLOp]definition {
	vectors, wide := vectorWidths(), floats[1:]
	return map[spirv.CLOp]definition{
		spirv.CLOpVloadn:      vectorAccess{types: numbers, widths: vectors, modes: unsaid},
		spirv.CLOpVloadHalf:   vectorAccess{types: onlyFloat, widths: scalarWidth, modes: unsaid, half: true},
		spirv.CLOpVloadHalfn:  vectorAccess{types: onlyFloat, widths: vectors, modes: unsaid, half: true},
		spirv.CLOpVloadaHalfn: vectorAccess{types: onlyFloat, widths: vectors, modes: unsaid, half: true, aligned: true},

		spirv.CLOpVstoren:       vectorAccess{store: true, types: numbers, widths: vectors, modes: unsaid},
		spirv.CLOpVstoreHalf:    vectorAccess{store: true, types: wide, widths: scalarWidth, modes: unsaid, half: true},
		spirv.CLOpVstoreHalfR:   vectorAccess{store: true, types: wide, widths: scalarWidth, modes: explicit, half: true},
		spirv.CLOpVstoreHalfn:   vectorAccess{store: true, types: wide, widths: vectors, modes: unsaid, half: true},
		spirv.CLOpVstoreHalfnR:  vectorAccess{store: true, types: wide, widths: vectors, modes: explicit, half: true},
		spirv.CLOpVstoreaHalfn:  vectorAccess{store: true, types: wide, widths: vectors, modes: unsaid, half: true, aligned: true},
		spirv.CLOpVstoreaHalfnR: vectorAccess{store: true, types: wide, widths: vectors, modes: explicit, half: true, aligned: true},
	}
}

func (v vectorAccess) families() []*family {
	var families []*family
	for _, t := range v.types {
		for _, mode := range v.modes {
			for _, n := range v.widths {
				families = append(families, access{v, column{element: t, lanes: n}, mode}.family())
			}
		}
	}
	return families
}

// An access is a vectorAccess with its type, width and rounding chosen.
type access struct {
	vectorAccess
	vector   column
	rounding rounding
}

// layout returns the index that the pointer has in memory, and how many elements an offset counts for.
// Unless alignment is promised, the pointer has no more than that of an element.
func (a access) layout() (start, step int) {
	if a.aligned {
		return 0, a.vector.stride()
	}
	return 1, a.vector.lanes
}

// first returns the index of the vector's first lane.
func (a access) first(t *trial) int {
	start, step := a.layout()
	return start + step*int(t.bits(len(t.operands)-1))
}

func (a access) family() *family {
	start, step := a.layout()
	memory := column{element: a.vector.element, lanes: start + 2*step, array: true}
	if a.half {
		memory.element = clc.Half
	}
	offset := column{element: clc.UInt, lanes: 1}
	f := &family{
		types: []clc.Base{a.vector.element}, widths: []int{a.vector.lanes}, shallow: a.vector.lanes > 1,
		behavior: behavior{relate: func(s *source, t *trial) { t.in[len(t.operands)-1][0] = s.Uint64N(2) }},
	}
	if a.rounding.name != "" {
		f.modes = []string{a.rounding.name}
	}
	if a.store {
		f.operands, f.results = []column{a.vector, memory, offset}, []column{memory}
		f.spaces = writableSpaces
		f.reference = a.stored
		f.body = a.emitStore
	} else {
		f.operands, f.results = []column{memory, offset}, []column{a.vector}
		f.spaces = readableSpaces
		f.reference = a.loaded
		f.body = a.emitLoad
	}
	return f
}

// move expects a lane of the first operand in a lane of the result.
func (a access) move(t *trial, to, from int) {
	if a.half {
		t.expectLane(0, to, refmath.Of(t.floatLane(0, from)), a.rounding.mode)
	} else {
		t.want[0][to] = answer{bits: t.in[0][from]}
	}
}

func (a access) loaded(t *trial) {
	for i := range a.vector.lanes {
		a.move(t, i, a.first(t)+i)
	}
}

func (a access) stored(t *trial) {
	for i, before := range t.in[1] {
		t.want[0][i] = answer{bits: before}
	}
	for i := range a.vector.lanes {
		a.move(t, a.first(t)+i, i)
	}
}

// address copies an operand to the overload's address space. It returns that copy, and the offset
// and the pointer that the instruction takes.
func (a access) address(k *kernel, operand int) (memory, offset, pointer id) {
	c := k.operands[operand]
	start, step := a.layout()
	memory = k.operandPointer(operand)
	if k.space != clc.Constant {
		alignment := c.elementSize()
		if a.aligned {
			alignment *= step
		}
		source := memory
		memory = k.place(k.space, c, alignment)
		k.do(spirv.OpCopyMemory, memory, source)
	}
	pointer = k.value(spirv.OpInBoundsAccessChain, k.pointerTo(k.space, k.scalar(c.element)), memory, k.constant(start))
	return memory, k.toSize(k.operand(operand + 1)), pointer
}

func (a access) emitLoad(k *kernel) {
	_, offset, pointer := a.address(k, 0)
	operands := []id{offset, pointer}
	if a.vector.lanes > 1 {
		operands = append(operands, number(a.vector.lanes))
	}
	k.setResult(0, k.call(k.resultType(0), operands...))
}

func (a access) emitStore(k *kernel) {
	memory, offset, pointer := a.address(k, 1)
	k.call(k.void(), k.operand(0), offset, pointer, id(a.rounding.operand()))
	k.do(spirv.OpCopyMemory, k.resultPointer(0), memory)
}
