package view

import (
	"encoding/hex"
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/printf"
)

// WriteJSON writes a valid shader as one JSON object, which docs/formats.md describes.
func WriteJSON(w io.Writer, s *nir.Shader) error {
	if err := s.Validate(); err != nil {
		return err
	}
	c := converter{
		types: []jsonType{}, typeNumbers: map[*nir.Type]int{},
		vars: numbers(s.Vars), funcs: numbers(s.Funcs), printfs: numbers(s.Printfs),
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	return out.Encode(c.shader(s))
}

type converter struct {
	types       []jsonType
	typeNumbers map[*nir.Type]int
	vars        map[*nir.Variable]int
	funcs       map[*nir.Func]int
	printfs     map[*printf.Info]int

	values, blocks []int // of the current function: numbers by id
}

func numbers[T comparable](items []T) map[T]int {
	of := make(map[T]int, len(items))
	for i, item := range slices.Backward(items) {
		of[item] = i
	}
	return of
}

// each never returns nil, so that an empty list is [] and not null.
func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// members splits the name of a set of flags.
func members(set string) []string {
	if set == "none" {
		return nil
	}
	return strings.Split(set, "|")
}

func (c *converter) shader(s *nir.Shader) jsonShader {
	a := s.Addresses
	out := jsonShader{
		Version: jsonVersion, PointerBits: s.PointerBits, FlushDenormals: s.FlushDenormals,
		FloatControls: members(s.FloatControls.String()),
		Addresses:     jsonAddresses{a.Global.String(), a.Shared.String(), a.Scratch.String(), a.Buffer.String(), a.Generic.String()},
		Printfs:       each(s.Printfs, convertPrintf), Vars: each(s.Vars, c.variable),
		Entries: each(s.Entries, c.entry), Funcs: each(s.Funcs, c.function),
	}
	out.Types = c.types
	return out
}

func convertPrintf(info *printf.Info) jsonPrintf {
	return jsonPrintf{strings.Split(strings.TrimSuffix(info.Strings, "\x00"), "\x00"), append([]int{}, info.ArgSizes...)}
}

var kindNames = [...]string{
	nir.KindBool: "bool", nir.KindInt: "int", nir.KindFloat: "float", nir.KindPointer: "pointer",
	nir.KindOpaque: "opaque", nir.KindVector: "vector", nir.KindArray: "array", nir.KindStruct: "struct",
}

// typeNumber lists a type after its parts.
func (c *converter) typeNumber(t *nir.Type) int {
	if n, ok := c.typeNumbers[t]; ok {
		return n
	}
	out := jsonType{Kind: kindNames[t.Kind()], Name: t.Name(), Size: t.Size(), Align: t.Align(), Bits: t.Shape().Bits()}
	switch t.Kind() {
	case nir.KindPointer:
		out.Mode = t.Mode().String()
	case nir.KindVector, nir.KindArray:
		out.Elem = c.optionalType(t.Elem())
		out.Len = new(t.Len())
		out.Stride = new(t.Stride())
	case nir.KindStruct:
		out.Fields = each(t.Fields(), func(f nir.Field) jsonField { return jsonField{f.Name, c.typeNumber(f.Type), f.Offset} })
	}
	c.typeNumbers[t] = len(c.types)
	c.types = append(c.types, out)
	return len(c.types) - 1
}

func (c *converter) optionalType(t *nir.Type) *int {
	if t == nil {
		return nil
	}
	return new(c.typeNumber(t))
}

func (c *converter) variable(v *nir.Variable) jsonVariable {
	out := jsonVariable{
		Name: v.Name, Mode: v.Mode.String(), Type: c.typeNumber(v.Type), Align: v.Align,
		Access: members(v.Access.String()), Set: v.Set, Binding: v.Binding, Linkage: v.Linkage.String(),
	}
	if v.Placed {
		out.Offset = &v.Offset
	}
	if v.Init != nil {
		out.Init = &jsonConstant{hex.EncodeToString(v.Init.Bytes), each(v.Init.Relocs, c.reloc)}
	}
	return out
}

func (c *converter) reloc(r nir.Reloc) jsonReloc {
	out := jsonReloc{Offset: r.Offset, Addend: r.Addend, Generic: r.Generic}
	if r.Func != nil {
		out.Func = new(c.funcs[r.Func])
	} else {
		out.Var = new(c.vars[r.Var])
	}
	return out
}

func (c *converter) entry(e *nir.Entry) jsonEntry {
	return jsonEntry{
		Name: e.Name, Func: c.funcs[e.Func],
		Args: each(e.Args, func(a nir.Arg) jsonArg {
			return jsonArg{c.vars[a.Var], c.optionalType(a.Pointee), a.TypeName, a.Qualifiers}
		}),
		Vulkan: e.Vulkan, Initializer: e.Initializer, Finalizer: e.Finalizer,
		WorkgroupSize: e.WorkgroupSize, WorkgroupSizeHint: e.WorkgroupSizeHint, MaxWorkgroupSize: e.MaxWorkgroupSize,
		SubgroupSize: e.SubgroupSize, SubgroupsPerWorkgroup: e.SubgroupsPerWorkgroup, VecTypeHint: e.VecTypeHint,
		SharedSize: e.SharedSize, SharedAlign: e.SharedAlign, ScratchSize: e.ScratchSize,
	}
}
