package openclc

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A file is a source that is being written. Types, variables and helpers are declared when they
// are first used, each in a section of its own, so only what the functions need is there.
//
// The first refusal is kept in err. Writing goes on with a placeholder, and the text is dropped.
type file struct {
	*program
	options Options

	types, data, helpers, code bytes.Buffer

	names      *namespace
	used       map[feature]bool
	declared   map[string]bool // the helpers and types that have fixed names
	layouts    map[*nir.Type]layout
	arrays     map[layout]string // the names of those that are pointed to
	variables  map[*nir.Variable]variable
	undefined  []*nir.Variable // named, and not yet in data
	signatures map[*nir.Func]*signature

	in  string    // the function that is being written, for messages
	at  nir.Value // the instruction that is being written, if any
	err error
}

func newFile(p *program, o Options) *file {
	return &file{
		program: p, options: o,
		names:      newNamespace(nil),
		used:       map[feature]bool{},
		declared:   map[string]bool{},
		layouts:    map[*nir.Type]layout{},
		arrays:     map[layout]string{},
		variables:  map[*nir.Variable]variable{},
		signatures: map[*nir.Func]*signature{},
	}
}

func (f *file) write(ctx context.Context) (*Source, error) {
	source := &Source{Kernels: f.nameKernels()}
	symbols := f.nameSymbols()
	isKernel := map[*nir.Func]bool{}
	for _, e := range f.Entries {
		isKernel[e.Func] = true
	}
	for _, fn := range f.Funcs {
		if fn.HasBody() && !isKernel[fn] && f.err == nil && ctx.Err() == nil {
			f.writeFunction(fn, symbols[fn])
		}
	}
	copies := int64(0) // entry points that share a function each get its text
	for i, e := range f.Entries {
		if !isKernel[e.Func] {
			copies += int64(e.Func.ValueBound())
		}
		if limit := f.options.Limits.OrDefault().Instructions; copies > limit {
			return nil, fmt.Errorf("%w: kernels that share a function would add more than %d instructions (Limits.Instructions)", nir.LimitInstructions, limit)
		}
		isKernel[e.Func] = false
		if f.err == nil && ctx.Err() == nil {
			f.writeKernel(e, source.Kernels[i].Symbol)
		}
	}
	f.defineVariables()
	if f.err != nil {
		return nil, f.err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if last := len(source.Kernels) - 1; f.addressKernel != nil {
		source.AddressKernel = source.Kernels[last].Symbol
		source.Kernels = source.Kernels[:last]
	}
	version, pragmas := f.options.Device.requirements(f.used)
	source.Version = version
	source.Text = f.assemble(version, pragmas)
	return source, nil
}

func (f *file) assemble(version Version, pragmas string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "// Written by spv2nir, for %d-bit addresses. Build it with -cl-std=%s.\n", f.PointerBits, version)
	if pragmas != "" {
		text.WriteString("\n" + pragmas)
	}
	if f.types.Len() > 0 {
		text.WriteString("\n// Memory has no types in SPIR-V, so these may all alias each other.\n")
		text.Write(f.types.Bytes())
	}
	if f.data.Len() > 0 {
		text.WriteString("\n")
		text.Write(f.data.Bytes())
	}
	text.Write(f.helpers.Bytes())
	text.Write(f.code.Bytes())
	return text.String()
}

// nameKernels gives the kernels the first choice of names, and first those that can keep theirs.
func (f *file) nameKernels() []Kernel {
	kernels := make([]Kernel, len(f.Entries))
	for i, e := range f.Entries {
		kernels[i].Name = e.Name
		if e.Name == identifierLike(e.Name) && isHarmless(e.Name) && f.names.reserve(e.Name) {
			kernels[i].Symbol = e.Name
		}
	}
	for i, k := range kernels {
		if k.Symbol == "" {
			kernels[i].Symbol = f.names.claim("kernel", k.Name)
		}
	}
	return kernels
}

// nameSymbols reserves the names that a linker will look for, and returns those of the exported functions.
func (f *file) nameSymbols() map[*nir.Func]string {
	symbols := map[*nir.Func]string{}
	for _, fn := range f.exports {
		if isLinkable(fn.Name) && f.names.reserve(fn.Name) {
			symbols[fn] = fn.Name
		}
	}
	if !f.options.Linkable {
		return symbols
	}
	for _, fn := range f.Funcs {
		if !fn.HasBody() {
			f.names.reserve(fn.Name)
		}
	}
	for _, v := range f.Vars {
		if isProgramScope(v) && (v.Linkage == nir.Export || v.Linkage == nir.Import) && isLinkable(v.Name) && f.names.reserve(v.Name) {
			f.nameVariable(v, v.Name, true)
		}
	}
	return symbols
}

// fail keeps the first error, with the place that is being written.
func (f *file) fail(kind error, message string) {
	if f.err != nil {
		return
	}
	place := fmt.Sprintf("in %q", f.in)
	if f.at.IsValid() {
		place = fmt.Sprintf("for %s %s", f.at.Op(), place)
		if pos := f.at.Pos(); pos.Line != 0 {
			place += fmt.Sprintf(" at %q:%d", pos.File, pos.Line)
		}
	}
	f.err = fmt.Errorf("%w: %s, %s", kind, message, place)
}

// refuse reports something that cannot be written.
func (f *file) refuse(what string) { f.fail(nir.ErrUnsupported, "OpenCL C cannot have "+what) }

// need uses the first of some features that the device has, and refuses the program if it has none.
func (f *file) need(choices ...feature) feature {
	for _, choice := range choices {
		if f.has[choice] {
			f.used[choice] = true
			return choice
		}
	}
	f.fail(nir.ErrUnsupported, fmt.Sprintf("the device lacks %s, which is needed", choices[0]))
	return choices[0]
}

// once reports whether this is the first time that name is to be declared.
func (f *file) once(name string) bool {
	first := !f.declared[name]
	f.declared[name] = true
	return first
}

// helper defines a small function once, and returns its name. The body's lines are not indented.
func (f *file) helper(result, name, params, body string) string {
	name = "nir_" + name
	if f.once(name) {
		fmt.Fprintf(&f.helpers, "\nstatic %s(%s)\n{\n\t%s\n}\n", declaration(result, name), params, strings.ReplaceAll(body, "\n", "\n\t"))
	}
	return name
}

// declaration puts a name after a type.
func declaration(typ, name string) string {
	if strings.HasSuffix(typ, "*") {
		return typ + name
	}
	return typ + " " + name
}
