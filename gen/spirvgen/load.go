package main

import (
	"strings"
	"unicode"

	"github.com/spv2nir/spv2nir/gen/internal/headers"
)

// grammar is the core grammar with the extended instruction sets that the translator reads.
type grammar struct {
	*headers.Grammar
	sets []extInstSet
}

type extInstSet struct {
	prefix, name, file string
	instructions       []headers.Instruction
}

func load() (*grammar, error) {
	core, err := headers.Load(headers.Core)
	if err != nil {
		return nil, err
	}
	g := &grammar{Grammar: core}
	for _, set := range []extInstSet{
		{prefix: "CL", name: "OpenCL.std", file: headers.OpenCL},
		{prefix: "GLSL", name: "GLSL.std.450", file: headers.GLSL},
	} {
		ext, err := headers.Load(set.file)
		if err != nil {
			return nil, err
		}
		set.instructions = ext.Instructions
		g.sets = append(g.sets, set)
	}
	return g, nil
}

// exported joins the words of a name from the grammar, such as "True Label" or "s_abs", as a Go name.
func exported(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}
