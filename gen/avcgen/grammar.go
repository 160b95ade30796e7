package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/spv2nir/spv2nir/gen/internal/headers"
)

const (
	typePrefix = "OpTypeAvc"
	opPrefix   = "OpSubgroupAvc"
)

type instruction headers.Instruction

func load() (types, ops []instruction, err error) {
	core, err := headers.Load(headers.Core)
	if err != nil {
		return nil, nil, err
	}
	for _, in := range core.Instructions {
		switch {
		case strings.HasPrefix(in.Name, typePrefix):
			types = append(types, instruction(in))
		case strings.HasPrefix(in.Name, opPrefix):
			ops = append(ops, instruction(in))
		}
	}
	return types, ops, nil
}

// stem is the name without what all have in common, like "ImeInitialize".
func (in instruction) stem() string {
	return strings.NewReplacer(typePrefix, "", opPrefix, "", "INTEL", "").Replace(in.Name)
}

func (in instruction) goName() string { return "AVC" + in.stem() }

// text is the name as printed, like "avc_ime_initialize".
func (in instruction) text() string {
	text := []rune("avc")
	for _, r := range in.stem() {
		if unicode.IsUpper(r) {
			text = append(text, '_')
		}
		text = append(text, unicode.ToLower(r))
	}
	return string(text)
}

// sources returns the operands after the result's type and id.
func (in instruction) sources() []headers.Operand { return in.Operands[2:] }

func (in instruction) doc() string {
	var names []string
	for _, o := range in.sources() {
		names = append(names, strings.ToLower(o.Name))
	}
	return fmt.Sprintf("is Intel's intel_sub_group_%s(%s).", in.text(), strings.Join(names, ", "))
}

// The grammar gives no types, but the extension's names tell handles, images and numbers apart.

func (in instruction) resultSort() string {
	stem := in.stem()
	isGetter := strings.Contains(stem, "Get") && !strings.HasSuffix(stem, "Streamin")
	if isGetter || stem == "ImeRefWindowSize" || stem == "ImeAdjustRefOffset" {
		return "avcNumber"
	}
	return "avcHandle"
}

func sortOf(o headers.Operand) string {
	switch {
	case o.Name == "Payload" || o.Name == "Streamin Components":
		return "avcHandle"
	case strings.HasSuffix(o.Name, " Image"):
		return "avcImage"
	}
	return "avcNumber"
}
