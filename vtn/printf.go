package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A device hands the host no text, only the number of a format and offsets into its strings.
// Which strings a pointer may lead to shows only in the whole function, so printf is built last.
// Only a %s that leads to none of the module's constants has its characters copied.

// A printfCall waits for the end of its function.
type printfCall struct {
	result nir.Value // a placeholder
	format operand
	args   []operand
	at     int
}

const printfFailed = -1

func (t *translator) clPrintf(in spirv.CLPrintf) {
	call := printfCall{format: t.pointerOperand(in.Format()), at: t.at}
	for _, id := range in.AdditionalArguments() {
		arg := t.operand(id)
		checkPlain(arg.typ)
		call.args = append(call.args, arg)
	}
	if t.options.Target.NoPrintf {
		t.define(t.b.Imm32(printfFailed))
		return
	}
	call.result = t.b.Undef(nir.ShapeOf(32, 1))
	t.printfs = append(t.printfs, call)
	t.define(call.result)
}

// completePrintfs runs when the function has all its blocks and phis.
func (t *translator) completePrintfs() {
	if len(t.printfs) == 0 {
		return
	}
	locals := localStoresOf{f: t.f}
	for _, call := range t.printfs {
		t.at = call.at
		t.pos = call.result.Pos()
		p := printfBuilder{Builder: nir.Before(call.result), scope: t.scope, locals: &locals, printfCall: call}
		call.result.ReplaceWith(p.build())
	}
}

// A printfBuilder replaces one call's placeholder.
type printfBuilder struct {
	*nir.Builder
	scope  *scope
	locals *localStoresOf
	printfCall
}

// build prints with each format that the call may have, if it is the one that it has.
func (p *printfBuilder) build() nir.Value {
	found := traceString(p.scope, p.locals, p.format)
	if found.changing != "" {
		panic(unsupportedf("the format of printf must be a constant string of the module, not %s", found.changing))
	}
	if found.certain() {
		return p.print(p.scope.stringAt(found.places[0]))
	}
	result, formats := p.Imm32(printfFailed), 0
	for _, place := range found.places {
		if place.offset == unknownOffset {
			panic(unsupportedf("the format of printf starts at a place in %q that is known only at run time", place.variable.Name))
		}
		format := p.scope.stringAt(place)
		if found.guessed && !p.suits(format) {
			continue
		}
		formats++
		otherwise := result
		result = p.If(p.IEq(p.distance(p.format, place.variable), p.ImmAddress(place.offset)),
			func() nir.Value { return p.print(format) },
			func() nir.Value { return otherwise })
	}
	if formats == 0 {
		panic(unsupportedf("no constant string of the module can be the format of this printf"))
	}
	return result
}

// suits reports whether the call has the arguments that format asks for.
func (p *printfBuilder) suits(format string) bool {
	i := 0
	for conversion := range printf.Conversions(format) {
		if i == len(p.args) || conversion.Lanes != p.args[i].Lanes() || conversion.Verb == 's' && p.args[i].typ.kind != typePointer {
			return false
		}
		i++
	}
	return true
}

// distance returns how many bytes past the start of v a pointer is.
func (p *printfBuilder) distance(pointer operand, v *nir.Variable) nir.Value {
	start := p.DerefVar(v)
	if pointer.typ.mode == nir.ModeGeneric {
		start = p.DerefConvert(start, nir.ModeGeneric)
	}
	return p.ISub(pointer.Value, start)
}

// A printfRecord is what one format prints.
type printfRecord struct {
	strings strings.Builder
	values  []nir.Value
	fields  []nir.Field
	sizes   []int
	valid   nir.Value // whether each %s has a string, if that is not certain

	copyGuesses bool // strings that could only be guessed are copied instead
	hasGuesses  bool
}

// require makes the record depend on one more condition.
func (r *printfRecord) require(b *nir.Builder, condition nir.Value) {
	if r.valid.IsValid() {
		condition = b.IAnd(r.valid, condition)
	}
	r.valid = condition
}

// addString returns the offset that it gives to text.
func (r *printfRecord) addString(text string) int64 {
	offset := r.strings.Len()
	r.strings.WriteString(text)
	r.strings.WriteByte(0)
	return int64(offset)
}

func (p *printfBuilder) print(format string) nir.Value { return p.printRecord(format, &printfRecord{}) }

func (p *printfBuilder) printRecord(format string, r *printfRecord) nir.Value {
	p.scope.spendOnStrings(len(p.args))
	r.addString(format)
	for conversion := range printf.Conversions(format) {
		if len(r.values) == len(p.args) {
			break
		}
		p.addArgument(r, p.args[len(r.values)], conversion.Verb)
	}
	if !r.valid.IsValid() {
		return p.emit(r)
	}
	return p.If(r.valid, func() nir.Value { return p.emit(r) }, func() nir.Value {
		if r.hasGuesses {
			return p.printRecord(format, &printfRecord{copyGuesses: true})
		}
		return p.Imm32(printfFailed)
	})
}

func (p *printfBuilder) addArgument(r *printfRecord, arg operand, verb byte) {
	value := arg.Current()
	switch {
	case verb == 's' && arg.typ.kind != typePointer:
		panic(invalidf("printf cannot print a %s with %%s", arg.typ))
	case verb == 's':
		p.addStringArgument(r, arg)
	case value.Bits() == 1:
		value = p.B2I(value, 32)
		r.add(value, nir.ShapeType(value.Shape()))
	default:
		r.add(value, arg.typ.nir)
	}
}

func (r *printfRecord) add(value nir.Value, typ *nir.Type) {
	r.values = append(r.values, value)
	r.fields = append(r.fields, nir.Field{Type: typ})
	r.sizes = append(r.sizes, int(typ.Size()))
}

func (p *printfBuilder) addStringArgument(r *printfRecord, pointer operand) {
	found := traceString(p.scope, p.locals, pointer)
	isCopied := found.changing != "" || found.guessed && r.copyGuesses
	if !isCopied {
		r.hasGuesses = r.hasGuesses || found.guessed
		r.add(p.stringOffset(r, pointer, found), nir.IntType(p.scope.pointerBits))
		return
	}
	r.add(pointer.Current(), nir.PointerType(pointer.typ.mode, p.scope.pointerBits))
	r.sizes[len(r.sizes)-1] = printf.Copied
	r.require(p.Builder, p.INe(pointer.Current(), p.ImmAddress(0)))
}

// stringOffset adds what pointer may lead to to the record's strings, and finds it among them.
func (p *printfBuilder) stringOffset(r *printfRecord, pointer operand, found stringSources) nir.Value {
	if found.certain() {
		return p.ImmAddress(r.addString(p.scope.stringAt(found.places[0])))
	}
	offset, added := p.ImmAddress(0), map[*nir.Variable]bool{}
	for _, place := range found.places {
		// In another address space the same number would be another address.
		if v := place.variable; !added[v] && pointer.typ.mode&(v.Mode|nir.ModeGeneric) != 0 {
			added[v] = true
			text, distance := p.scope.contentOf(v), p.distance(pointer, v)
			start := r.addString(text)
			inside := p.ULt(distance, p.ImmAddress(v.Type.Size()))
			// Past the text the variable holds only zeros.
			offset = p.BCSel(inside, p.IAdd(p.UMin(distance, p.ImmAddress(int64(len(text)))), p.ImmAddress(start)), offset)
		}
	}
	r.require(p.Builder, p.INe(offset, p.ImmAddress(0)))
	return offset
}

func (p *printfBuilder) emit(r *printfRecord) nir.Value {
	info := &printf.Info{Strings: r.strings.String(), ArgSizes: r.sizes}
	args := p.DerefVar(p.Func().NewLocal("printf_args", nir.StructType("printf_args", r.fields, false)))
	for i, value := range r.values {
		p.Store(p.DerefStruct(args, i), value)
	}
	return p.Printf(args, info)
}
