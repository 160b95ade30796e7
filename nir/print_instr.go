package nir

import (
	"strconv"
	"strings"
)

func (p *bodyPrinter) instruction(v Value) {
	p.result(v)
	switch op := v.Op(); {
	case op.IsALU():
		p.alu(v)
	case op.IsDeref():
		p.deref(v)
	case op.IsIntrinsic():
		p.intrinsic(v)
	default:
		p.put(op.String())
		p.operands(v)
	}
	p.endLineOf(v.instr().block, v.id)
}

// operands prints those of a terminator, constant, phi or call.
func (p *bodyPrinter) operands(v Value) {
	switch v.Op() {
	case Const:
		p.constant(v)
	case Phi:
		for i, src := range v.Srcs() {
			p.put(strings.TrimSpace(separator(i)), " ", p.blockName(v.preds()[i]), ": ")
			p.source(src)
		}
	case Call:
		p.put(" ", p.funcLabel(v.Callee()), " (")
		p.sources(v, "")
		p.put(")")
		p.indices(v, 1)
	case Jump:
		p.put(" ", p.blockName(v.dataWords()[0]))
	case Branch:
		p.sources(v, " ")
		p.put(", ", p.blockName(v.dataWords()[0]), ", ", p.blockName(v.dataWords()[1]))
	case Switch:
		p.sources(v, " ")
		p.put(", default: ", p.blockName(v.dataWords()[1]))
		for i := range v.NumCases() {
			p.put(", ", strconv.FormatUint(v.Case(i).Value, 10), ": ", p.blockName(v.Case(i).Target.id))
		}
	default:
		p.sources(v, " ")
		p.indices(v, 0)
	}
}

// The letters for the lanes of a value that has up to four, and of a wider one.
const (
	narrowLanes = "xyzw"
	wideLanes   = "abcdefghijklmnop"
)

func (p *bodyPrinter) source(src Value) {
	if number := p.values[src.id]; number != 0 {
		p.put("%")
		p.putInt(int64(number - 1))
	} else {
		p.put("%removed_", decimal(src.id))
	}
	if !src.IsSwizzled() || !src.Def().pick(src.lanes, src.swizzle).IsSwizzled() { // a binary file may hold one that changes nothing
		return
	}
	p.put(".")
	for i := range src.Lanes() {
		if lane := src.Channel(i); max(src.Def().Lanes(), lane+1) <= len(narrowLanes) {
			p.text = append(p.text, narrowLanes[lane])
		} else {
			p.text = append(p.text, wideLanes[lane])
		}
	}
}

// sources prints v's sources, if it has any, after lead.
func (p *bodyPrinter) sources(v Value, lead string) {
	for _, src := range v.Srcs() {
		p.put(lead)
		p.source(src)
		lead = ", "
	}
}

func (p *bodyPrinter) alu(v Value) {
	p.put(v.Op().String())
	if v.Op() == Vec {
		p.putInt(int64(v.Lanes()))
	} else if v.Op().IsConversion() {
		p.putInt(int64(v.Bits()))
	}
	flags := v.Flags()
	if flags&FastMath == FastMath {
		p.put(".fast")
		flags &^= FastMath
	}
	if flags != 0 {
		p.put(".", strings.ReplaceAll(flags.String(), "|", "."))
	}
	p.sources(v, " ")
	p.indices(v, 0)
}

func (p *bodyPrinter) intrinsic(v Value) {
	p.put("@", v.Op().String())
	if v.NumSrcs() > 0 {
		p.sources(v, " (")
		p.put(")")
	}
	p.indices(v, 0)
	if i := v.Param(); v.Op() == LoadParam && uint(i) < uint(len(p.f.Params)) && p.f.Params[i].Name != "" {
		p.put("  // ", p.name(p.f.Params[i].Name))
	}
	if info := v.PrintfInfo(); info != nil {
		const shown = 40
		format, _, _ := strings.Cut(info.Strings[:min(len(info.Strings), shown+1)], "\x00")
		if len(format) > shown {
			format = format[:shown] + "..."
		}
		p.put("  // ", strconv.Quote(format))
	}
}

// indices prints v's indices from the given one on, but not those that are zero and say nothing.
func (p *bodyPrinter) indices(v Value, from int) {
	lead := " ("
	for i, id := range ops[v.Op()].indices[from:] {
		word, info := v.dataWords()[from+i], &indexInfos[id]
		telling := id == indexParam || info.enum != nil && info.enum.format(0) != "none"
		if word == 0 && !telling {
			continue
		}
		p.put(lead, info.name)
		if info.holds != holdsBool {
			p.put("=", p.indexText(info, word))
		}
		lead = ", "
	}
	if lead == ", " {
		p.put(")")
	}
}

func (p *bodyPrinter) indexText(info *indexInfo, word uint32) string {
	switch f := p.f; info.holds {
	case holdsSigned:
		return strconv.Itoa(f.decodeSigned(word))
	case holdsEnum:
		return info.enum.format(word)
	case holdsOp:
		return Op(word).String()
	case holdsType:
		return p.typeName(f.decodeType(word))
	case holdsVar:
		return p.varText(word)
	case holdsFunc:
		return p.funcLabel(f.decodeFunc(word))
	case holdsString:
		return p.quote(f.decodeString(word))
	case holdsPrintf:
		return decimal(p.printfs.add(f.decodePrintf(word)))
	}
	return decimal(word)
}

func (p *bodyPrinter) varText(word uint32) string {
	switch {
	case word&1 == 0:
		return p.varLabel(p.f.decodeVar(word))
	case int(word>>1) < len(p.f.locals):
		return p.localLabel(p.f.decodeVar(word))
	}
	return missingText
}

func (p *bodyPrinter) deref(v Value) {
	p.put(v.Op().String(), " ")
	shown := 2 // of the indices: every deref has a mode and a type
	switch v.Op() {
	case DerefVar:
		p.put("&", p.varText(v.index(indexVar)))
		shown++
	case DerefStruct:
		p.sources(v, "&")
		p.put("->", p.fieldLabel(v.Src(0).pointee(), v.Field()))
		shown++
	case DerefArray:
		p.subscript(v, "&(*", ")[")
	case DerefPtrAsArray:
		p.subscript(v, "&", "[")
	default:
		p.sources(v, "")
	}
	p.put(" (", v.Mode().String(), " ", p.typeName(v.Type()), ")")
	p.indices(v, shown)
	if isPathStep(v) {
		p.put("  // &")
		p.path(v, maxPathSteps)
	}
}

func (p *bodyPrinter) subscript(v Value, before, between string) {
	p.put(before)
	p.source(v.Src(0))
	p.put(between)
	p.source(v.Src(1))
	p.put("]")
}

// maxPathSteps is how much of a deref's chain its comment shows.
const maxPathSteps = 6

func isPathStep(v Value) bool {
	return v.Op() == DerefStruct || v.Op() == DerefArray || v.Op() == DerefPtrAsArray
}

// path prints the object that the deref v points to, as C would name it.
func (p *bodyPrinter) path(v Value, steps int) {
	switch {
	case v.Op() == DerefVar:
		p.put(p.varText(v.index(indexVar)))
	case !isPathStep(v) || steps == 0:
		p.put("(*")
		p.pointer(v, 0)
		p.put(")")
	case v.Op() == DerefPtrAsArray:
		p.pointer(v.Src(0), steps-1)
		p.pathIndex(v.Src(1))
	case v.Op() == DerefArray:
		p.path(v.Src(0), steps-1)
		p.pathIndex(v.Src(1))
	case v.Src(0).Op() == DerefVar || isPathStep(v.Src(0)):
		p.path(v.Src(0), steps-1)
		p.put(".", p.fieldLabel(v.Src(0).pointee(), v.Field()))
	default:
		p.pointer(v.Src(0), 0)
		p.put("->", p.fieldLabel(v.Src(0).pointee(), v.Field()))
	}
}

// pointer prints the deref v as a C pointer. One loaded from a variable goes by the variable's name.
func (p *bodyPrinter) pointer(v Value, steps int) {
	if v.Op() == DerefVar || isPathStep(v) && steps > 0 {
		p.put("(&")
		p.path(v, steps)
		p.put(")")
		return
	}
	if v.Op() == DerefCast && v.Src(0).Op() == LoadDeref && v.Src(0).Src(0).Op() == DerefVar {
		p.path(v.Src(0).Src(0), 0)
		return
	}
	p.source(v)
}

func (p *bodyPrinter) pathIndex(index Value) {
	p.put("[")
	if n, ok := index.Int(); ok {
		p.putInt(n)
	} else {
		p.source(index)
	}
	p.put("]")
}
