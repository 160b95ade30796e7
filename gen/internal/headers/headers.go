// Package headers reads the JSON grammars of SPIRV-Headers.
package headers

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The files that generators read.
const (
	Core   = "spirv.core.grammar.json"
	OpenCL = "extinst.opencl.std.100.grammar.json"
	GLSL   = "extinst.glsl.std.450.grammar.json"
)

// A Grammar is the core instruction set or an extended one, in the order of its numbers.
type Grammar struct {
	Instructions []Instruction `json:"instructions"`
	Kinds        []Kind        `json:"operand_kinds"`
}

// Needs says what enables an instruction or an enumerant.
type Needs struct {
	Version      string   `json:"version"`
	Capabilities []string `json:"capabilities"`
	Extensions   []string `json:"extensions"`
}

// An Instruction is one opcode.
type Instruction struct {
	Name     string    `json:"opname"`
	Opcode   int       `json:"opcode"`
	Aliases  []string  `json:"aliases"`
	Operands []Operand `json:"operands"`
	Needs
}

// An Operand is one place in an instruction, or one parameter of an enumerant.
type Operand struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Quantifier string `json:"quantifier"`
}

// A Kind is a kind of operand.
type Kind struct {
	Name       string      `json:"kind"`
	Category   string      `json:"category"`
	Enumerants []Enumerant `json:"enumerants"`
}

// An Enumerant is one value or bit of a Kind.
type Enumerant struct {
	Name       string    `json:"enumerant"`
	Value      Number    `json:"value"`
	Aliases    []string  `json:"aliases"`
	Parameters []Operand `json:"parameters"`
	Needs
}

// A Number is written as a JSON number for values and as a hexadecimal string for bits.
type Number uint32

// UnmarshalJSON reads either spelling.
func (n *Number) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = Number(v)
	return err
}

var dir = flag.String("grammar", os.Getenv("SPIRV_GRAMMAR"), "the `folder` that holds "+Core)

// Load reads one file from the folder that the -grammar flag or SPIRV_GRAMMAR names.
// The command line must have been parsed.
func Load(name string) (*Grammar, error) {
	if *dir == "" {
		return nil, errors.New("set SPIRV_GRAMMAR or -grammar to the include/spirv/unified1 folder of SPIRV-Headers 1.4.350.0")
	}
	path := filepath.Join(*dir, name)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	g := new(Grammar)
	if err := json.Unmarshal(text, g); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if name == Core {
		g.addDrafts()
	}
	slices.SortStableFunc(g.Instructions, func(a, b Instruction) int { return cmp.Compare(a.Opcode, b.Opcode) })
	for _, k := range g.Kinds {
		slices.SortStableFunc(k.Enumerants, func(a, b Enumerant) int { return cmp.Compare(a.Value, b.Value) })
	}
	return g, nil
}

// Kind returns the kind of that name, which must exist.
func (g *Grammar) Kind(name string) Kind {
	return g.Kinds[slices.IndexFunc(g.Kinds, func(k Kind) bool { return k.Name == name })]
}

// IsEnum reports whether k is an enumeration of values or of bits.
func (k Kind) IsEnum() bool { return strings.HasSuffix(k.Category, "Enum") }

// HasParameters reports whether operands follow any of k's enumerants.
func (k Kind) HasParameters() bool {
	return slices.ContainsFunc(k.Enumerants, func(e Enumerant) bool { return len(e.Parameters) > 0 })
}

// OneWord reports whether every operand of the kind takes exactly one word.
func (k Kind) OneWord() bool {
	switch k.Name {
	case "LiteralString", "LiteralContextDependentNumber", "LiteralSpecConstantOpInteger":
		return false
	}
	return k.Category != "Composite" && !k.HasParameters()
}
