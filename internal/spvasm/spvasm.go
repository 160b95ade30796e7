// Package spvasm assembles SPIR-V text in the syntax of spirv-as, so that tests and the
// conformance suite can build modules with only Go.
//
// Ids are numbered in order of appearance. A leading "; Version: 1.2" comment sets the version,
// which is otherwise 1.6. An operand written "!N" is the word N, whatever the grammar expects.
// Nothing is validated beyond the grammar, so invalid modules can be built too.
package spvasm

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/spv2nir/spv2nir/internal/grammar"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Assemble returns the little-endian module that text describes.
func Assemble(text string) ([]byte, error) {
	a := assembler{
		lexer: lexer{text: text},
		words: append(make([]uint32, 0, len(text)/6), spirv.Magic, version(text), 0, 0, 0),
		ids:   make(map[string]uint32, len(text)/48),
		defs:  make([]definition, 1, 1+len(text)/48),
	}
	for a.advance(); a.token != ""; {
		start := a.start
		if err := a.instruction(); err != nil {
			return nil, fmt.Errorf("line %d: %w", 1+strings.Count(text[:start], "\n"), err)
		}
	}
	a.words[3] = uint32(len(a.defs))
	data := make([]byte, 0, 4*len(a.words))
	for _, w := range a.words {
		data = binary.LittleEndian.AppendUint32(data, w)
	}
	return data, nil
}

// version returns the header's version word, from the comments that start text.
func version(text string) uint32 {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != ';' {
			break
		}
		var major, minor uint32
		if _, err := fmt.Sscanf(line, "; Version: %d.%d", &major, &minor); err == nil {
			return major<<16 | minor<<8
		}
	}
	return 1<<16 | 6<<8
}

type assembler struct {
	lexer
	words []uint32
	ids   map[string]uint32
	defs  []definition // by id

	first  int    // where the present instruction starts in words
	result string // the name that it defines
}

// definition is what later instructions need to know of an id.
type definition struct {
	number numberType // of a numeric type, or of a value of one
	set    names      // of an imported instruction set
}

func (a *assembler) instruction() error {
	a.first = len(a.words)
	a.result = ""
	if a.atAssignment() {
		a.result = a.next()
		a.next()
	}
	name := a.next()
	e := tables().core[name]
	if e == nil {
		return fmt.Errorf("unknown instruction %q", name)
	}
	a.words = append(a.words, e.Value)
	if err := a.operands(e.Operands); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for strings.HasPrefix(a.token, "!") {
		if err := a.raw(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	in := a.inst()
	switch {
	case !a.atEnd():
		return fmt.Errorf("%s: unexpected %s after the last operand", name, a.token)
	case a.result != "" && in.Result() == 0:
		return fmt.Errorf("%s has no result to call %s", name, a.result)
	case len(in) > math.MaxUint16:
		return fmt.Errorf("%s has more than %d words", name, math.MaxUint16)
	}
	in[0] |= uint32(len(in)) << 16
	a.define(in)
	return nil
}

// inst returns what there is of the present instruction.
func (a *assembler) inst() spirv.Inst { return a.words[a.first:] }

func (a *assembler) id(name string) uint32 {
	id, ok := a.ids[name]
	if !ok {
		id = uint32(len(a.defs))
		a.ids[name] = id
		a.defs = append(a.defs, definition{})
	}
	return id
}

func (a *assembler) def(id spirv.ID) definition {
	if uint(id) >= uint(len(a.defs)) {
		return definition{}
	}
	return a.defs[id]
}

func (a *assembler) define(in spirv.Inst) {
	if in.Result() == 0 || in.Check() != nil {
		return
	}
	def := &a.defs[in.Result()]
	switch in.Op() {
	case spirv.OpTypeInt:
		def.number = numberType{bits: spirv.TypeInt(in).Width(), signed: spirv.TypeInt(in).Signedness() != 0}
	case spirv.OpTypeFloat:
		def.number = numberType{bits: spirv.TypeFloat(in).Width(), float: true}
	case spirv.OpExtInstImport:
		def.set = tables().sets[spirv.ExtInstImport(in).Name()]
	default:
		def.number = a.def(in.ResultType()).number
	}
}

func (a *assembler) operands(operands []grammar.Operand) error {
	for _, o := range operands {
		for o.Count == grammar.Once || !a.atEnd() {
			if err := a.operand(o.Kind); err != nil {
				return err
			}
			if o.Count != grammar.Repeated {
				break
			}
		}
	}
	return nil
}
