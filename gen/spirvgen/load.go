package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// grammar is the core grammar with the extended instruction sets that the translator reads.
type grammar struct {
	Instructions []instruction `json:"instructions"`
	Kinds        []kind        `json:"operand_kinds"`
	sets         []extInstSet
}

type extInstSet struct {
	prefix, name, file string
	instructions       []instruction
}

type instruction struct {
	Name     string    `json:"opname"`
	Opcode   int       `json:"opcode"`
	Aliases  []string  `json:"aliases"`
	Operands []operand `json:"operands"`
}

type operand struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Quantifier string `json:"quantifier"`
}

type kind struct {
	Name       string      `json:"kind"`
	Category   string      `json:"category"`
	Enumerants []enumerant `json:"enumerants"`
}

type enumerant struct {
	Name       string    `json:"enumerant"`
	Value      number    `json:"value"`
	Aliases    []string  `json:"aliases"`
	Parameters []operand `json:"parameters"`
}

// number is written as a JSON number for values and as a hexadecimal string for bits.
type number uint32

func (n *number) UnmarshalJSON(text []byte) error {
	v, err := strconv.ParseUint(strings.Trim(string(text), `"`), 0, 32)
	*n = number(v)
	return err
}

func load(dir string) (*grammar, error) {
	g, err := loadFile(filepath.Join(dir, "spirv.core.grammar.json"))
	if err != nil {
		return nil, err
	}
	for _, set := range []extInstSet{
		{prefix: "CL", name: "OpenCL.std", file: "extinst.opencl.std.100.grammar.json"},
		{prefix: "GLSL", name: "GLSL.std.450", file: "extinst.glsl.std.450.grammar.json"},
	} {
		ext, err := loadFile(filepath.Join(dir, set.file))
		if err != nil {
			return nil, err
		}
		set.instructions = ext.Instructions
		g.sets = append(g.sets, set)
	}
	return g, nil
}

func loadFile(path string) (*grammar, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	g := new(grammar)
	if err := json.Unmarshal(text, g); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	slices.SortStableFunc(g.Instructions, func(a, b instruction) int { return cmp.Compare(a.Opcode, b.Opcode) })
	for _, k := range g.Kinds {
		slices.SortStableFunc(k.Enumerants, func(a, b enumerant) int { return cmp.Compare(a.Value, b.Value) })
	}
	return g, nil
}

func (g *grammar) kind(name string) kind {
	return g.Kinds[slices.IndexFunc(g.Kinds, func(k kind) bool { return k.Name == name })]
}

func (k kind) isEnum() bool { return strings.HasSuffix(k.Category, "Enum") }

func (k kind) hasParameters() bool {
	return slices.ContainsFunc(k.Enumerants, func(e enumerant) bool { return len(e.Parameters) > 0 })
}

// oneWord reports whether every operand of the kind takes exactly one word.
func (k kind) oneWord() bool {
	switch k.Name {
	case "LiteralString", "LiteralContextDependentNumber", "LiteralSpecConstantOpInteger":
		return false
	}
	return k.Category != "Composite" && !k.hasParameters()
}

// exported joins the words of a name from the grammar, such as "True Label" or "s_abs", as a Go name.
func exported(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}
