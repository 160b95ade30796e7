package spirv

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/grammar"
)

// String returns the instruction as a line of assembly with numbered ids.
func (in Inst) String() string { return in.Format(nil) }

// Format returns the instruction as a line of assembly, such as "%5 = OpLoad %1 %x Aligned 4".
// An id is spelled as name returns it, after a "%"; a nil name or an empty result gives its number.
// Numbers whose type is declared elsewhere are shown as words. So is whatever does not fit the
// grammar, marked with "!": the instruction need not have passed [Inst.Check].
func (in Inst) Format(name func(ID) string) string {
	if len(in) == 0 {
		return ""
	}
	f := formatter{name: name}
	if id := in.Result(); id != 0 {
		f.fields = append(f.fields, f.id(id), "=")
	}
	f.fields = append(f.fields, in.Op().String())
	w := walker{rest: in[1:], visit: f.operand}
	if e := grammar.Core.Find(uint32(in.Op())); e != nil {
		w.operands(e.Operands)
	}
	for _, word := range w.rest {
		f.fields = append(f.fields, fmt.Sprintf("!%#x", word))
	}
	return strings.Join(f.fields, " ")
}

type formatter struct {
	name   func(ID) string
	fields []string
}

func (f *formatter) operand(kind grammar.Kind, words []uint32) {
	switch category := kind.Info().Category; {
	case kind == grammar.KindIdResult:
	case category == grammar.ID:
		f.fields = append(f.fields, f.id(ID(words[0])))
	case category == grammar.ValueEnum, category == grammar.BitEnum:
		f.fields = append(f.fields, enumName(kind, words[0]))
	case kind == grammar.KindLiteralString:
		f.fields = append(f.fields, strconv.Quote(literalString(words)))
	case kind == grammar.KindLiteralSpecConstantOpInteger:
		f.fields = append(f.fields, strings.TrimPrefix(entryName(grammar.Core, "", words[0]), "Op"))
	default:
		for _, word := range words {
			f.fields = append(f.fields, strconv.FormatUint(uint64(word), 10))
		}
	}
}

func (f *formatter) id(id ID) string {
	if f.name == nil {
		return id.String()
	}
	name := f.name(id)
	switch quoted := strconv.Quote(name); {
	case name == "":
		return id.String()
	case len(quoted) != len(name)+2 || strings.Contains(name, " "):
		return "%" + quoted // A name from the module must not break the line or drive a terminal.
	}
	return "%" + name
}
