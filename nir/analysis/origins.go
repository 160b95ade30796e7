package analysis

import (
	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
)

// origins finds the object that each pointer is derived from: a variable, or the memory behind an
// argument of the kernel.
//
// An origin flows through derefs, phis and selects. Any other use of a pointer as a value makes
// its object escape, and so does its meeting with a pointer to another. The invariant is that each
// pointer into an object that does not escape has that object for its origin.
//
// Phis in loops are first taken to keep what they enter with. The function is swept again while
// that proves wrong, and after a few sweeps they are all given up.
type origins struct {
	flow     *nir.Flow
	values   []origin
	objects  []object // after the unknown one come the local variables, in their order
	globals  map[*nir.Variable]int32
	loopPhis []nir.Value
}

type origin struct {
	object int32
	space  nir.Mode // of a generic pointer, the one space that it was converted from; else 0
}

// Origins that are no place in origins.objects, or not that of a known object.
const (
	unknownObject = 0
	argumentSlot  = -1 // where a pointer argument is loaded from
	anyObject     = -2 // of a value that is newer than the analysis
)

type object struct {
	variable *nir.Variable // for the memory behind an argument, that of the argument
	escapes  bool
	written  bool // through a pointer that has it for its origin
}

func isPointerArgument(v *nir.Variable) bool {
	return v.Mode == nir.ModeKernelInput && v.Type.Kind() == nir.KindPointer
}

func (o *origins) compute(f *nir.Func, flow *nir.Flow) {
	const maxSweeps = 4
	o.flow = flow
	o.values = side.Zeroed(o.values, f.ValueBound())
	o.objects = append(o.objects[:0], object{escapes: true})
	for _, local := range f.Locals() {
		o.objects = append(o.objects, object{variable: local})
	}
	if o.globals == nil {
		o.globals = map[*nir.Variable]int32{}
	}
	clear(o.globals)

	o.sweep(o.enterLoop)
	for range maxSweeps {
		if o.isSettled() {
			return
		}
		o.sweep(o.meetAll)
	}
	o.sweep(func(nir.Value) origin { return origin{} })
	for _, phi := range o.loopPhis {
		o.escapeSrcs(phi, 0)
	}
}

func (o *origins) sweep(ofLoopPhi func(nir.Value) origin) {
	o.loopPhis = o.loopPhis[:0]
	for b := range o.flow.Order() {
		preds := o.flow.NumPreds(b)
		headsLoop := preds > 0 && o.flow.Retreats(o.flow.Pred(b, preds-1), b)
		for v := range b.Values() {
			if headsLoop && v.Op() == nir.Phi {
				o.loopPhis = append(o.loopPhis, v)
				o.values[v.ID()] = ofLoopPhi(v)
			} else {
				o.values[v.ID()] = o.visit(v)
			}
		}
	}
}

func (o *origins) isSettled() bool {
	settled := true
	for _, phi := range o.loopPhis {
		if o.meetAll(phi) != o.values[phi.ID()] {
			settled = false
		}
	}
	return settled
}

func (o *origins) visit(v nir.Value) origin {
	op := v.Op()
	switch {
	case op == nir.Const:
	case op.IsDeref():
		return o.derive(v)
	case op == nir.Phi || v.Lanes() == 1 && (op == nir.BCSel || op == nir.Mov):
		return o.meetAll(v)
	case op == nir.IEq || op == nir.INe || op == nir.ULt || op == nir.UGe:
		o.meetAll(v) // so that objects whose addresses are compared stay apart
	case op.IsALU():
		o.escapeSrcs(v, 0)
	case op == nir.LoadDeref && o.values[v.Src(0).ID()].object == argumentSlot:
		return origin{object: o.objectOf(v.Src(0).Var())}
	case op == nir.DerefModeIs || op == nir.DerefArrayLength:
	default:
		o.access(v)
	}
	return origin{}
}

func (o *origins) access(v nir.Value) {
	pointers := 0
	if _, ok := v.Op().AddressSrc(); ok && v.Op().SrcClass(0) == nir.ClassDeref {
		pointers = 1
	} else if v.Op().IsCopy() {
		pointers = 2
		o.use(v.Src(1))
	}
	if pointers > 0 && v.Op().Effects()&nir.WritesMemory != 0 {
		o.objects[o.use(v.Src(0)).object].written = true
	} else if pointers > 0 {
		o.use(v.Src(0))
	}
	o.escapeSrcs(v, pointers)
}

func (o *origins) derive(pointer nir.Value) origin {
	if pointer.Op() == nir.DerefVar {
		if isPointerArgument(pointer.Var()) {
			return origin{object: argumentSlot}
		}
		return origin{object: o.objectOf(pointer.Var())}
	}
	o.escapeSrcs(pointer, 1)
	parent := pointer.Src(0)
	from := o.use(parent)
	switch {
	case pointer.Mode() != nir.ModeGeneric:
		from.space = 0
	case pointer.Op() == nir.DerefConvert:
		from.space = parent.Mode()
	}
	return from
}

func (o *origins) objectOf(v *nir.Variable) int32 {
	if v.Mode == nir.ModeFunction {
		return int32(v.Index() + 1)
	}
	if o.globals[v] == 0 {
		o.globals[v] = int32(len(o.objects))
		// Other functions may name a variable, but only the kernel's own loads its arguments.
		o.objects = append(o.objects, object{variable: v, escapes: !isPointerArgument(v)})
	}
	return o.globals[v]
}

// use returns the origin of a source. An argument escapes if its slot is used by anything but a load.
func (o *origins) use(src nir.Value) origin {
	from := o.values[src.ID()]
	if from.object != argumentSlot {
		return from
	}
	argument := o.objectOf(src.Var())
	o.objects[argument].escapes = true
	return origin{}
}

// escapeSrcs makes the objects escape that the sources of v point into, from the given one on.
func (o *origins) escapeSrcs(v nir.Value, first int) {
	i := 0
	for id := range v.SrcIDs() {
		if o.values[id].object != unknownObject && i >= first {
			from := o.use(v.Src(i))
			o.objects[from.object].escapes = true
		}
		i++
	}
}

func (o *origins) meetAll(v nir.Value) origin {
	return o.meet(v, func(i int) bool { return v.Op() != nir.BCSel || i > 0 })
}

func (o *origins) enterLoop(phi nir.Value) origin {
	return o.meet(phi, func(i int) bool { return !o.flow.Retreats(phi.Pred(i), phi.Block()) })
}

// meet returns what some sources of v have in common. Null and undefined ones agree with any.
func (o *origins) meet(v nir.Value, counts func(i int) bool) (common origin) {
	first := true
	for i, src := range v.Srcs() {
		if bits, isConst := src.Uint(); isConst && bits == 0 || src.Op() == nir.Undef || !counts(i) {
			continue
		}
		from := o.use(src)
		if first {
			common = from
			first = false
		}
		if from.object != common.object {
			o.objects[from.object].escapes = true
			o.objects[common.object].escapes = true
			common.object = unknownObject
		}
		if from.space != common.space {
			common.space = 0
		}
	}
	return common
}

// of returns the origin of any value, also of one that is newer than the analysis.
func (o *origins) of(v nir.Value) origin {
	if v.ID() >= len(o.values) {
		return origin{object: anyObject}
	}
	from := o.values[v.ID()]
	if from.object == argumentSlot {
		return origin{}
	}
	return from
}
