package openclc

import (
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

func (w *body) newName() string {
	w.numNamed++
	return "v" + strconv.Itoa(w.numNamed)
}

func (w *body) nameValue(v nir.Value) string {
	w.valueNames[v.ID()] = w.newName()
	return w.valueNames[v.ID()]
}

func (w *body) writeStatement(v nir.Value) {
	fenced := w.needsFences(v)
	if fenced {
		w.line(fullFence)
	}
	e := w.compute(v)
	switch {
	case e.text == "":
	case w.slots[v.ID()].uses == 0:
		w.line(e.String() + ";")
	case w.valueNames[v.ID()] != "":
		w.line(w.valueNames[v.ID()] + " = " + e.String() + ";")
	default:
		w.line(declaration(w.spell(w.valueTypes[v.ID()]), w.nameValue(v)) + " = " + e.String() + ";")
	}
	if fenced {
		w.line(fullFence)
	}
}

// value returns a source in its own type.
func (w *body) value(v nir.Value) expr {
	return w.operand(w.valueTypes[v.ID()].withLanes(v.Lanes()), v)
}

// number returns a source as a number of a class.
func (w *body) number(c class, v nir.Value) expr { return w.operand(typeOf(c, v.Shape()), v) }

// operand returns a source, seen through its swizzle, as a value of type t.
func (w *body) operand(t ctype, v nir.Value) expr {
	switch v.Op() {
	case nir.Const:
		return w.constant(t, v.ConstLane)
	case nir.Undef:
		return w.splat(t, 0)
	}
	if query := dimensionQueries[v.Op()]; query != "" {
		return w.as(t, w.queryDimensions(query, v))
	}
	whole := atom(w.valueNames[w.variableOf(v)], w.valueTypes[v.ID()])
	if w.slots[v.ID()].placement != inStatement {
		whole = w.compute(v.Def())
	}
	if !v.IsSwizzled() {
		return w.as(t, whole)
	}
	if whole.typ.class == pointer || whole.typ.class == handle {
		whole = w.as(w.address(), whole)
	}
	lanes := make([]int, v.Lanes())
	for i := range lanes {
		lanes[i] = v.Channel(i)
	}
	return w.as(t, w.swizzle(whole, lanes...))
}

// compute returns the expression that does what v does, in the type of v.
func (w *body) compute(v nir.Value) expr {
	t, outer := w.valueTypes[v.ID()], w.at
	placeholder := atom("0", t)
	if w.err != nil {
		return placeholder
	}
	w.at = v
	defer func() { w.at = outer }()
	switch e := w.instruction(v); {
	case w.err != nil:
		return placeholder
	case t.class == unknown:
		return e
	default:
		return w.as(t, e)
	}
}

func (w *body) instruction(v nir.Value) expr {
	op := v.Op()
	switch op {
	case nir.LoadParam:
		return w.params[v.Param()]
	case nir.Call:
		return w.call(v)
	case nir.LoadDeref:
		return w.load(v)
	case nir.StoreDeref:
		return w.store(v)
	case nir.CopyDeref, nir.MemcpyDeref:
		return w.copy(v)
	case nir.DerefModeIs:
		return w.pointsInto(v.Mode(), w.operand(w.genericType(v.Src(0)), v.Src(0)))
	case nir.DerefAtomic, nir.DerefAtomicSwap, nir.DerefAtomicLoad, nir.DerefAtomicStore:
		return w.atomic(v)
	case nir.Barrier:
		return w.barrier(v)
	case nir.Elect, nir.Ballot, nir.ReadFirstInvocation, nir.ReadInvocation, nir.Shuffle:
		return w.exchange(v)
	case nir.GroupReduce, nir.InclusiveScan, nir.ExclusiveScan:
		return w.combine(v)
	case nir.LoadSampler:
		return w.sampler(v)
	case nir.ImageLoad, nir.ImageSample, nir.ImageSampleGrad:
		return w.readImage(v)
	case nir.ImageStore:
		return w.writeImage(v)
	case nir.ImageSize, nir.ImageLevels, nir.ImageSamples, nir.ImageChannelOrder, nir.ImageChannelType:
		return w.queryImage(v)
	}
	switch {
	case op.IsALU():
		return w.alu(v)
	case op.IsDeref():
		return w.deref(v)
	}
	return w.queryWorkItem(v)
}

// refuseOp names an instruction that no OpenCL C is written for, and the cause if it is known.
func (w *body) refuseOp(op nir.Op) expr {
	name, message := op.String(), "no OpenCL C is written"
	switch {
	case strings.Contains(name, "pipe"):
		w.need(pipes)
	case strings.Contains(name, "queue") || strings.Contains(name, "event"):
		w.need(deviceEnqueue)
	case strings.HasPrefix(name, "avc_"):
		w.need("cl_intel_device_side_avc_motion_estimation")
	case op == nir.InlineAsm:
		message = "the device takes no inline assembly in OpenCL C"
	case op == nir.LoadPrintfBuffer || op == nir.LoadPrintfBufferSize:
		message = "OpenCL C needs IR in which printf is not lowered"
	case strings.HasPrefix(name, "load_") || strings.HasPrefix(name, "store_") || op == nir.TypedAddress:
		message = "OpenCL C needs IR in which derefs are not lowered to addresses"
	}
	w.fail(nir.ErrUnsupported, message)
	return expr{}
}
