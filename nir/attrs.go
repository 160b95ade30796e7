package nir

import "github.com/spv2nir/spv2nir/printf"

// An attr is an optional field of a T. The text and binary forms both store it under its name and
// leave it out when it is zero, so one row here carries a new field through both.
type attr[T any] struct {
	name string
	slot func(*T) slot
}

func attrNames[T any](attrs []attr[T]) []string {
	names := make([]string, len(attrs))
	for i, a := range attrs {
		names[i] = a.name
	}
	return names
}

var shaderAttrs = []attr[Shader]{
	{"pointer_bits", func(s *Shader) slot { return numbered(&s.PointerBits) }},
	{"flush_denormals", func(s *Shader) slot { return flagSlot{&s.FlushDenormals} }},
	{"float_controls", func(s *Shader) slot { return named(&s.FloatControls, &floatModeEnum) }},
	{"global_addresses", func(s *Shader) slot { return named(&s.Addresses.Global, &addressFormatEnum) }},
	{"shared_addresses", func(s *Shader) slot { return named(&s.Addresses.Shared, &addressFormatEnum) }},
	{"scratch_addresses", func(s *Shader) slot { return named(&s.Addresses.Scratch, &addressFormatEnum) }},
	{"buffer_addresses", func(s *Shader) slot { return named(&s.Addresses.Buffer, &addressFormatEnum) }},
	{"generic_addresses", func(s *Shader) slot { return named(&s.Addresses.Generic, &addressFormatEnum) }},
}

var entryAttrs = []attr[Entry]{
	{"vulkan", func(e *Entry) slot { return flagSlot{&e.Vulkan} }},
	{"initializer", func(e *Entry) slot { return flagSlot{&e.Initializer} }},
	{"finalizer", func(e *Entry) slot { return flagSlot{&e.Finalizer} }},
	{"workgroup_size", func(e *Entry) slot { return dimsSlot{&e.WorkgroupSize} }},
	{"workgroup_size_hint", func(e *Entry) slot { return dimsSlot{&e.WorkgroupSizeHint} }},
	{"max_workgroup_size", func(e *Entry) slot { return dimsSlot{&e.MaxWorkgroupSize} }},
	{"subgroup_size", func(e *Entry) slot { return numbered(&e.SubgroupSize) }},
	{"subgroups_per_workgroup", func(e *Entry) slot { return numbered(&e.SubgroupsPerWorkgroup) }},
	{"vec_type_hint", func(e *Entry) slot { return stringSlot{&e.VecTypeHint} }},
	{"shared_size", func(e *Entry) slot { return numbered(&e.SharedSize) }},
	{"shared_align", func(e *Entry) slot { return numbered(&e.SharedAlign) }},
	{"scratch_size", func(e *Entry) slot { return numbered(&e.ScratchSize) }},
}

var argAttrs = []attr[Arg]{
	{"pointee", func(a *Arg) slot { return typeSlot{&a.Pointee} }},
	{"type_name", func(a *Arg) slot { return stringSlot{&a.TypeName} }},
	{"qualifiers", func(a *Arg) slot { return stringSlot{&a.Qualifiers} }},
}

var variableAttrs = []attr[Variable]{
	{"offset", func(v *Variable) slot { return offsetSlot{numbered(&v.Offset), &v.Placed} }},
	{"align", func(v *Variable) slot { return numbered(&v.Align) }},
	{"access", func(v *Variable) slot { return named(&v.Access, &accessEnum) }},
	{"set", func(v *Variable) slot { return numbered(&v.Set) }},
	{"binding", func(v *Variable) slot { return numbered(&v.Binding) }},
	{"linkage", func(v *Variable) slot { return named(&v.Linkage, &linkageEnum) }},
}

var relocAttrs = []attr[Reloc]{
	{"addend", func(r *Reloc) slot { return numbered(&r.Addend) }},
	{"generic", func(r *Reloc) slot { return flagSlot{&r.Generic} }},
}

var funcAttrs = []attr[Func]{
	{"linkage", func(f *Func) slot { return named(&f.Linkage, &linkageEnum) }},
	{"inline", func(f *Func) slot { return named(&f.Inline, &inlineEnum) }},
	{"builtin", func(f *Func) slot { return named(&f.Builtin, &builtinEnum) }},
	{"no_contraction", func(f *Func) slot { return flagSlot{&f.NoContraction} }},
}

var hintAttrs = []attr[Hints]{
	{"unroll", func(h *Hints) slot { return named(&h.Unroll, &hintEnum) }},
	{"unroll_count", func(h *Hints) slot { return numbered(&h.UnrollCount) }},
	{"flatten", func(h *Hints) slot { return named(&h.Flatten, &hintEnum) }},
}

var printfAttrs = []attr[printf.Info]{
	{"arg_sizes", func(info *printf.Info) slot { return listSlot{&info.ArgSizes} }},
}

var inlineEnum = enum{names: []string{"default", "always", "never"}}

// A slot is the place of one attribute's value.
type slot interface {
	isSet() bool
	format(p *printer) string // "" for a flag, whose name says all
	parse(p *parser)
	encode(e *encoder)
	decode(d *decoder)
}

type (
	flagSlot                                   struct{ at *bool }
	numberSlot[T int | int64 | uint8 | uint32] struct{ at *T }
	dimsSlot                                   struct{ at *[3]uint32 }
	listSlot                                   struct{ at *[]int }
	stringSlot                                 struct{ at *string }
	typeSlot                                   struct{ at **Type }

	enumSlot[T ~uint8 | ~uint32] struct {
		at   *T
		enum *enum
	}
	// An offsetSlot is set, though it be 0, when its variable is placed.
	offsetSlot struct {
		numberSlot[int64]
		placed *bool
	}
)

func numbered[T int | int64 | uint8 | uint32](at *T) numberSlot[T] { return numberSlot[T]{at} }

func named[T ~uint8 | ~uint32](at *T, e *enum) enumSlot[T] { return enumSlot[T]{at, e} }

func (s flagSlot) isSet() bool      { return *s.at }
func (s numberSlot[T]) isSet() bool { return *s.at != 0 }
func (s dimsSlot) isSet() bool      { return *s.at != [3]uint32{} }
func (s listSlot) isSet() bool      { return len(*s.at) > 0 }
func (s stringSlot) isSet() bool    { return *s.at != "" }
func (s typeSlot) isSet() bool      { return *s.at != nil }
func (s enumSlot[T]) isSet() bool   { return *s.at != 0 }
func (s offsetSlot) isSet() bool    { return *s.placed }
