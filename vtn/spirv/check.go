package spirv

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/spv2nir/spv2nir/internal/grammar"
)

// tail says what may follow the required words of an instruction.
type tail uint8

const (
	tailAny tail = iota
	tailNone
	tailOptional // one word
	tailPairs
	tailMemoryAccess
	tailString     // the rest of a string that starts in the last required word
	tailDecoration // the parameters of the decoration in the last required word
	tailByGrammar  // only a walk over the operands can tell
)

// extInstWords is the number of words that every OpExtInst starts with.
const extInstWords = 5

var (
	errTooFew       = errors.New("an operand is missing")
	errTooMany      = errors.New("there are words after the last operand")
	errUnterminated = errors.New("a string has no terminator")
)

// Check reports whether the instruction has the words that the grammar asks of its opcode, and
// so whether the opcode's view is safe to use. An unknown opcode passes, and an unknown enumerant
// may have any parameters: what is unknown is for the caller to refuse. OpConstantNull alone may
// have words after its last operand, because LLVM emits it so.
func (in Inst) Check() error {
	s := in.Op().shape()
	extra := len(in) - int(s.required)
	switch {
	case extra == 0 && s.tail < tailString, extra > 0 && s.tail == tailAny:
		return nil
	case extra == 2 && s.tail == tailMemoryAccess && in[len(in)-2] == uint32(MemoryAccessAligned):
		return nil
	}
	return in.checkTail(s)
}

func (in Inst) checkTail(s shape) error {
	extra, fits := len(in)-int(s.required), false
	switch {
	case extra < 0:
	case s.tail == tailMemoryAccess:
		fits = extra == 1+bits.OnesCount32(in[s.required]&memoryAccessWithParam)
	case s.tail == tailOptional:
		fits = extra <= 1
	case s.tail == tailPairs:
		fits = extra%2 == 0
	case s.tail == tailString:
		length, ok := stringLength(in[s.required-1:])
		fits = ok && length/4 == extra
	case s.tail == tailDecoration:
		fits = fitsDecoration(Decoration(in[s.required-1]), in[s.required:])
	}
	if fits {
		return nil
	}
	return checkOperands(grammar.Core.Find(uint32(in.Op())), in[1:])
}

// fitsDecoration passes the decorations that make up most of a library's preamble.
func fitsDecoration(d Decoration, params []uint32) bool {
	switch d {
	case DecorationAlignment, DecorationFuncParamAttr:
		return len(params) == 1
	case DecorationLinkageAttributes:
		length, ok := stringLength(params)
		return ok && length/4+2 == len(params)
	}
	return false
}

func (in Inst) checkExt(set grammar.Table, number uint32) error {
	if len(in) < extInstWords {
		return in.Check()
	}
	return checkOperands(set.Find(number), in[extInstWords:])
}

func checkOperands(e *grammar.Entry, words []uint32) error {
	if e == nil || len(words) == len(e.Operands) && allIDs(e.Operands) {
		return nil
	}
	w := walker{rest: words}
	w.operands(e.Operands)
	if w.err == nil && len(w.rest) > 0 && !allowsSpareWords(e) {
		w.err = errTooMany
	}
	if w.err != nil {
		return fmt.Errorf("malformed %s: %w", e.Name, w.err)
	}
	return nil
}

// allowsSpareWords holds for a null constant, which LLVM's back end may leave the operands of a
// composite. It compares entries, because extended instructions reuse the numbers of opcodes.
func allowsSpareWords(e *grammar.Entry) bool { return e == grammar.Core.Find(uint32(OpConstantNull)) }

func allIDs(operands []grammar.Operand) bool {
	for _, o := range operands {
		if o.Kind != grammar.KindIdRef {
			return false
		}
	}
	return true
}

// position returns the index of the first word of operand i, or len(in) if it is absent.
func (in Inst) position(i int) int {
	w := walker{rest: in[1:]}
	if e := grammar.Core.Find(uint32(in.Op())); e != nil {
		w.operands(e.Operands[:min(i, len(e.Operands))])
	}
	return len(in) - len(w.rest)
}

// walker cuts words into operands as the grammar directs. It stops at the first error.
type walker struct {
	rest  []uint32
	err   error
	visit func(grammar.Kind, []uint32) // optional
}

func (w *walker) operands(operands []grammar.Operand) {
	for _, o := range operands {
		if o.Count == grammar.Once || o.Count == grammar.Optional && len(w.rest) > 0 {
			w.operand(o.Kind)
		}
		for o.Count == grammar.Repeated && len(w.rest) > 0 && w.err == nil {
			w.operand(o.Kind)
		}
	}
}

func (w *walker) operand(kind grammar.Kind) {
	if w.err != nil {
		return
	}
	if len(w.rest) == 0 {
		w.err = errTooFew
		return
	}
	first := w.rest[0]
	switch kind {
	case grammar.KindLiteralString:
		if length, ok := stringLength(w.rest); ok {
			w.take(kind, length/4+1)
		} else {
			w.err = errUnterminated
		}
	case grammar.KindLiteralContextDependentNumber, grammar.KindPairLiteralIntegerIdRef:
		w.take(kind, len(w.rest)) // The size of these numbers depends on a type.
	case grammar.KindPairIdRefIdRef:
		w.operand(grammar.KindIdRef)
		w.operand(grammar.KindIdRef)
	case grammar.KindPairIdRefLiteralInteger:
		w.operand(grammar.KindIdRef)
		w.operand(grammar.KindLiteralInteger)
	case grammar.KindLiteralSpecConstantOpInteger:
		w.take(kind, 1)
		w.specConstantOperands(first)
	default:
		w.take(kind, 1)
		w.parameters(kind.Info(), first)
	}
}

func (w *walker) take(kind grammar.Kind, n int) {
	if w.visit != nil && n > 0 {
		w.visit(kind, w.rest[:n])
	}
	w.rest = w.rest[n:]
}

// specConstantOperands walks the operands of the instruction inside an OpSpecConstantOp.
func (w *walker) specConstantOperands(opcode uint32) {
	e := grammar.Core.Find(opcode)
	if e == nil || Op(opcode) == OpSpecConstantOp {
		w.unknown()
		return
	}
	w.operands(e.Operands[Op(opcode).shape().result:])
}

func (w *walker) parameters(kind *grammar.KindInfo, value uint32) {
	switch {
	case !kind.HasParameters:
	case kind.Category == grammar.ValueEnum:
		w.enumerant(kind, value)
	default:
		for value != 0 && w.enumerant(kind, value&-value) {
			value &= value - 1
		}
	}
}

func (w *walker) enumerant(kind *grammar.KindInfo, value uint32) (known bool) {
	e := kind.Enumerants.Find(value)
	if e == nil {
		w.unknown()
		return false
	}
	w.operands(e.Operands)
	return true
}

// unknown gives the remaining words to something that the grammar does not describe.
func (w *walker) unknown() {
	for len(w.rest) > 0 {
		w.take(grammar.KindLiteralInteger, 1)
	}
}
