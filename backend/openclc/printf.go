package openclc

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
)

// printf calls the driver's. The format is written anew, so that each conversion has the length
// modifier of the argument that is passed, and any other % is printed as it stands.
func (w *body) printf(v nir.Value, info *printf.Info) expr {
	format := info.Format()
	var text strings.Builder
	args := make([]expr, 1, 1+v.NumSrcs())
	end := 0
	for c := range printf.Conversions(format) {
		i := len(args) - 1
		if i == v.NumSrcs() {
			break
		}
		specification := format[c.Start : c.End-1]
		head := strings.TrimRight(specification, "hlzt")
		var arg expr
		var length string
		if info.ArgSizes[i] == printf.Copied {
			arg = w.printedPointer(v.Src(i), v.Callee().Params[i].Type.Mode())
		} else {
			arg, length = w.printed(v, i, c, specification[len(head):])
		}
		text.WriteString(plainText(format[end:c.Start]) + head + length + string(c.Verb))
		args = append(args, arg)
		end = c.End
	}
	text.WriteString(plainText(format[end:]))
	args[0].text = stringLiteral(text.String())
	return call(scalarOf(signed, 32), "printf", args...)
}

// plainText returns a part of a format without conversions, with each lone % doubled.
func plainText(text string) string { return strings.NewReplacer("%%", "%%", "%", "%%").Replace(text) }

// vectorLengths has the length modifier of a vector, by the bits of a lane.
var vectorLengths = [...]string{8: "hh", 16: "h", 32: "hl", 64: "l"}

// printed returns a call's i'th argument for a conversion, and the length modifier that goes with it.
func (w *body) printed(call nir.Value, i int, c printf.Conversion, length string) (expr, string) {
	v, param := call.Src(i), call.Callee().Params[i].Type
	isFloat := printsFloat(c)
	if v.Lanes() != c.Lanes || v.Bits() < 8 || isFloat && v.Bits() < 16 {
		w.refuse("%" + string(c.Verb) + " for " + strconv.Itoa(c.Lanes) + " lanes with an argument of " + v.Shape().String() + " bits")
		return expr{}, ""
	}
	var x expr
	switch {
	case c.Verb == 's' && param.Kind() == nir.KindPointer:
		return w.stringInMemory(param.Mode(), v), ""
	case c.Verb == 's':
		return w.printedString(v, w.formats[call.Callee()]), ""
	case c.Verb == 'p':
		return w.cast(w.pointerTo(nir.ModeGlobal, "void"), w.convert(w.address(), w.number(unsigned, v))), ""
	case c.Verb == 'c':
		return w.convert(scalarOf(unsigned, 32), w.number(unsigned, v)), ""
	case isFloat:
		x = w.printedFloat(v)
	case c.Verb == 'd' || c.Verb == 'i':
		x = w.number(signed, v)
	default:
		x = w.number(unsigned, v)
	}
	switch bits := x.typ.bits(); {
	case x.typ.isVector():
		return x, vectorLengths[bits]
	case isFloat:
		return x, ""
	case length == "h" || length == "hh": // these print a part of an int
		return w.convert(scalarOf(x.typ.class, 32), x), length
	case bits == 64:
		return x, "l"
	}
	return x, ""
}

// printedFloat widens a half, which not every driver prints.
func (w *body) printedFloat(v nir.Value) expr {
	x := w.floatOperand(v)
	if v.Bits() == 16 {
		return w.resizeFloat(x.typ.resized(floating, 32), x, "")
	}
	return x
}

// stringInMemory returns a string that is known only at run time, for the drivers that print more than literals.
func (w *body) stringInMemory(mode nir.Mode, v nir.Value) expr {
	t := w.valueTypes[v.ID()]
	if t.class != pointer {
		t = w.pointerTo(mode, "char")
	}
	if w.isTagged(t) {
		w.need(genericSpace)
	}
	return w.operand(t.pointingTo("char"), v)
}

// printedString returns the string at an offset into those of a call.
func (w *body) printedString(offset nir.Value, info *printf.Info) expr {
	if at, ok := offset.Uint(); ok {
		text, _, _ := strings.Cut(info.Strings[min(at, uint64(len(info.Strings))):], "\x00")
		return expr{text: stringLiteral(text)}
	}
	return expr{text: stringLiteral(info.Strings) + "[" + w.number(unsigned, offset).String() + "]", place: true}
}

// printedPointer returns a string that is known only at run time. OpenCL C promises only literals,
// so what comes of it is up to the driver.
func (w *body) printedPointer(v nir.Value, mode nir.Mode) expr {
	t := w.pointerTo(mode, w.byteName())
	if w.isTagged(t) {
		w.refuse("%s of a generic pointer, on a device without them")
		return expr{}
	}
	return w.operand(t, v)
}

// lowerPrintf turns a printf into a call that passes the arguments as values, so that the
// optimizer does away with their struct.
func (p *program) lowerPrintf(b *nir.Builder, v nir.Value) nir.Value {
	callee := nir.NewFunc("printf", p.PointerBits)
	callee.Result = nir.IntType(32)
	callee.Linkage = nir.Import
	p.formats[callee] = v.PrintfInfo()

	var args []nir.Value
	for i, field := range v.Src(0).Type().Fields() {
		callee.Params = append(callee.Params, nir.Param{Type: field.Type})
		args = append(args, b.Load(b.DerefStruct(v.Src(0), i)))
	}
	return b.Call(callee, args...)
}

// demotePrintf undoes the promotion of printf's floats, for a device without doubles.
func (p *program) demotePrintf(b *nir.Builder, call nir.Value) nir.Value {
	info := p.formats[call.Callee()]
	if info == nil {
		return call
	}
	callee := call.Callee().Clone() // inlining may have given it other calls
	callee.Params = slices.Clone(callee.Params)
	p.formats[callee] = info

	conversions := slices.Collect(printf.Conversions(info.Format()))
	var args []nir.Value
	for i, arg := range call.Srcs() {
		bits, isConst := arg.Uint()
		switch {
		case i >= len(conversions) || !printsFloat(conversions[i]) || arg.Shape() != nir.ShapeOf(64, 1):
		case arg.Op() == nir.F2F:
			arg = arg.Src(0)
			callee.Params[i].Type = nir.FloatType(arg.Bits())
		case isConst:
			arg = b.ImmFloat(32, math.Float64frombits(bits))
			callee.Params[i].Type = nir.FloatType(32)
		}
		args = append(args, arg)
	}
	return b.Call(callee, args...)
}

func printsFloat(c printf.Conversion) bool { return strings.IndexByte("fFeEgGaA", c.Verb) >= 0 }
