package nir

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/internal/numeric"
)

// finish fills in what the text leaves out, and validates the result.
func (p *parser) finish() {
	p.funcs.checkDeclared(p, "function")
	p.vars.checkDeclared(p, "variable")
	var flow Flow
	for _, body := range p.bodies {
		if body != nil && p.err == nil {
			p.inferBody(body, &flow)
		}
	}
	if p.err != nil {
		return
	}
	for _, e := range p.shader.Entries {
		placeArgs(e)
	}
	if invalid, ok := errors.AsType[*ValidationError](p.shader.Validate()); ok {
		p.locate(invalid)
	}
}

// placeArgs puts each argument that has no offset after those before it.
func placeArgs(e *Entry) {
	end := int64(0)
	for _, arg := range e.Args {
		v := arg.Var
		if !v.Placed {
			v.Offset = numeric.AlignUp(end, v.Alignment())
			v.Placed = true
		}
		end = max(end, v.Offset+v.Type.size)
	}
}

// inferBody goes in an order that meets each source before its uses, in a function that is valid.
func (p *parser) inferBody(body *parsedBody, flow *Flow) {
	flow.Compute(body.f)
	for b := range flow.Order() {
		for v := range b.Values() {
			tidySwizzles(v)
			if v.Op().IsDeref() {
				p.inferDeref(body, v)
			}
			if v.instr().shape.lanes == 0 && v.Op().ResultClass() != 0 {
				p.inferShape(v, body.values.entries[v.id])
			}
		}
	}
}

// tidySwizzles drops a swizzle that changes nothing, and repeats a scalar where an ALU op needs a vector.
func tidySwizzles(v Value) {
	lanes := 1
	if v.Op().IsALU() && v.Op() != Vec {
		for _, src := range v.Srcs() {
			lanes = max(lanes, src.Lanes())
		}
	}
	for i, src := range v.Srcs() {
		tidy := src
		if src.IsSwizzled() {
			tidy = src.Def().pick(src.lanes, src.swizzle)
		}
		if tidy.Lanes() == 1 {
			tidy = tidy.Splat(lanes)
		}
		if tidy != src {
			v.srcWords()[i] = v.f.encodeSrc(tidy)
		}
	}
}

func (p *parser) inferDeref(body *parsedBody, v Value) {
	var mode Mode
	var t *Type
	if v.Op() == DerefVar {
		mode, t = v.Var().Mode, v.Var().Type
	} else if v.NumSrcs() > 0 && v.Src(0).pointee() != nil {
		mode = v.Src(0).Mode()
		t = v.Src(0).pointee()
	}
	words, at := v.dataWords(), body.values.entries[v.id].at
	if name, ok := body.fieldNames[v.id]; ok && t != nil {
		words[2] = p.fieldNumber(t, name, at)
	}
	switch {
	case v.Op() == DerefCast && words[1] == 0:
		p.fail(at, "a cast needs a mode and a type, like (global float)")
	case t == nil: // the validator will say what is wrong with the parent
	case v.Op() == DerefArray:
		t = cmp.Or(t.elem, t)
	case v.Op() == DerefStruct && words[2] < uint32(len(t.fields)):
		t = t.fields[words[2]].Type
	}
	words[0] = cmp.Or(words[0], uint32(mode))
	if words[1] == 0 && t != nil {
		words[1] = v.f.encodeType(t)
	}
}

func (p *parser) fieldNumber(t *Type, name string, at int) uint32 {
	if p.fields[t] == nil {
		p.fields[t] = t.fieldPlaces()
	}
	i, ok := p.fields[t][name]
	if !ok && p.err == nil {
		p.fail(at, "%q has no field %q%s", clip(t.String()), clip(name), diag.Hint(clip(name), slices.Sorted(maps.Keys(p.fields[t]))))
	}
	return uint32(i)
}

func (p *parser) inferShape(v Value, written localName) {
	info, in := &ops[v.Op()], v.instr()
	bound, err := v.checkSrcs()
	switch given := in.shape; {
	case v.Op() == Call:
		in.shape = v.Callee().resultShape()
		if in.shape.bits == 0 && written.name != "" {
			p.fail(written.at, "%q has no result", clip(v.Callee().Name))
		}
		return
	case v.Op() == Phi:
		for _, src := range v.Srcs() {
			in.shape = cmp.Or(in.shape, src.Shape())
		}
		return
	case info.traits&optionalDest != 0 && written.name == "":
		return
	case v.Op() == LoadParam && uint(v.Param()) >= uint(len(v.f.Params)):
		p.fail(written.at, "the function has no parameter %d", uint32(v.Param()))
	default:
		in.shape = bound.complete(info.result, cmp.Or(given, v.impliedShape()))
	}
	if err == nil && (in.shape.bits == 0 || in.shape.lanes == 0) {
		p.fail(written.at, "the shape of this %s does not follow from its sources; write it first, as in \"32x4 %%1 = ...\"", v.Op())
	}
}

// impliedShape returns what the operands of v say about its result, beyond what the op table does.
func (v Value) impliedShape() Shape {
	switch {
	case v.Op() == Vec:
		return ShapeOf(0, v.NumSrcs())
	case v.Op() == LoadParam:
		return v.f.Params[v.Param()].Type.shape
	case v.NumSrcs() == 1 && v.Op().SrcClass(0) == ClassDeref && v.Src(0).pointee() != nil:
		return v.Src(0).pointee().shape
	}
	return Shape{}
}

// locate reports a broken rule at the line that breaks it.
func (p *parser) locate(e *ValidationError) {
	at, message := 0, e.Err.Error()
	if i := slices.Index(p.shader.Funcs, e.Func); i < 0 {
		at = p.locateOutsideFuncs()
	} else if body := p.bodies[i]; body == nil {
		at = p.funcsAt[i]
	} else {
		at = cmp.Or(body.values.entries[e.Value.id].at, body.blocks.entries[e.Block.id].at, p.funcsAt[i])
		message = body.rename(message)
	}
	p.fail(at, "%s", message)
}

func (p *parser) locateOutsideFuncs() (at int) {
	s := p.shader
	m := members{funcs: setOf(s.Funcs), vars: setOf(s.Vars)}
	if i := slices.IndexFunc(s.Vars, func(v *Variable) bool { return m.checkVariable(v, int64(s.PointerBits/8)) != nil }); i >= 0 {
		return p.varsAt[i]
	}
	if i := slices.IndexFunc(s.Entries, func(e *Entry) bool { return m.checkEntry(e) != nil }); i >= 0 {
		return p.entriesAt[i]
	}
	return 0
}

// rename replaces the ids in a message of the validator by the names that the text uses.
func (body *parsedBody) rename(message string) string {
	words := strings.Split(message, " ")
	for i, word := range words {
		id := strings.TrimRight(word, ",:")
		names := body.blocks.entries
		number, ok := strings.CutPrefix(id, "b")
		if !ok {
			names = body.values.entries
			number, ok = strings.CutPrefix(id, "%")
		}
		if n, err := strconv.Atoi(number); ok && err == nil && uint(n) < uint(len(names)) {
			words[i] = cmp.Or(clip(names[n].name), "(unnamed)") + word[len(id):]
		}
	}
	return strings.Join(words, " ")
}
