// Package info gathers what "spv2nir info" prints. The names in the JSON are a public interface.
package info

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/cmd/spv2nir/internal/launch"
	"github.com/spv2nir/spv2nir/nir"
)

// A Report describes a program. Its lists are never null in JSON.
type Report struct {
	PointerBits   int                  `json:"pointer_bits"`
	Modules       list[module]         `json:"spirv"`
	Functions     int                  `json:"functions"`
	Kernels       list[kernel]         `json:"kernels"`
	SpecConstants list[specConstant]   `json:"spec_constants"`
	Data          data                 `json:"data"`
	Printfs       list[printfInfo]     `json:"printf"`
	Imports       list[importedSymbol] `json:"imports"`
	// Unsupported says why the program does not translate as a whole, if only its kernels do.
	// Functions, printf formats and imports are then those of each kernel in turn.
	Unsupported string `json:"unsupported,omitempty"`
	// Contract lists what can reach the back end, if that is asked for.
	Contract []contractOp `json:"contract,omitempty"`

	measurer *measurer // nil unless stats are asked for
}

// Extras are the parts of a report that must be asked for.
type Extras struct{ Stats, Contract bool }

type module struct {
	Version      string       `json:"version"`
	Capabilities list[string] `json:"capabilities"`
	Extensions   list[string] `json:"extensions"`
}

type specConstant struct {
	ID      uint32 `json:"id"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	Default string `json:"default"`
}

type data struct {
	Size   int64            `json:"size"`
	Align  int              `json:"align"`
	Vars   list[variable]   `json:"variables"`
	Relocs list[relocation] `json:"relocations"`
}

type variable struct {
	Name     string `json:"name"`
	Offset   int64  `json:"offset"`
	Size     int64  `json:"size"`
	ReadOnly bool   `json:"read_only"`
}

type relocation struct {
	Offset  int64  `json:"offset"`
	Target  int64  `json:"target"`
	Generic bool   `json:"generic,omitempty"`
	Symbol  string `json:"symbol,omitempty"`
}

type printfInfo struct {
	Index    int          `json:"index"`
	Format   string       `json:"format"`
	ArgSizes list[int]    `json:"arg_sizes"`
	Strings  list[string] `json:"strings"`
}

type importedSymbol struct {
	Name      string `json:"name"`
	Demangled string `json:"demangled,omitempty"`
}

// Of describes the program, or only what one kernel reaches.
func Of(ctx context.Context, p *spv2nir.Program, entry string, o spv2nir.Options, extras Extras) (*Report, error) {
	r := &Report{PointerBits: p.PointerBits(), Data: data{Align: 1}}
	if extras.Stats {
		r.measurer = &measurer{known: map[*nir.Func]*stats{}}
	}
	if extras.Contract {
		contract, err := p.Contract(o)
		if err != nil {
			return nil, err
		}
		r.Contract = contractOps(contract)
	}
	var err error
	if entry != "" {
		err = r.addEach(ctx, p, []string{entry}, o)
	} else if err = r.addWhole(ctx, p, o); errors.Is(err, nir.ErrUnsupported) && len(p.Kernels()) > 0 {
		// What no kernel reaches, like a graphics entry point, does not stop a driver.
		r.Unsupported = err.Error()
		err = r.addEach(ctx, p, p.Kernels(), o)
	}
	if err != nil {
		return nil, err
	}
	return r, r.addSPIRV(p)
}

func (r *Report) addWhole(ctx context.Context, p *spv2nir.Program, o spv2nir.Options) error {
	if len(p.Kernels()) == 0 {
		s, err := p.Build(ctx, "", o)
		if err == nil {
			r.addShader(s)
		}
		return err
	}
	kernels, err := p.Describe(ctx, o)
	if err != nil {
		return err
	}
	for _, k := range kernels {
		r.addKernel(k)
	}
	r.Data = dataOf(kernels[0].Data)
	r.addShader(kernels[0].Shader)
	return nil
}

func (r *Report) addEach(ctx context.Context, p *spv2nir.Program, names []string, o spv2nir.Options) error {
	for _, name := range names {
		k, err := p.Compile(ctx, name, o)
		if err != nil {
			return err
		}
		r.addKernel(k)
		r.Data = dataOf(k.Data)
		r.addShader(k.Shader)
	}
	return nil
}

func (r *Report) addKernel(k *spv2nir.Kernel) {
	described := kernelOf(k)
	if r.measurer != nil {
		described.Stats = r.measurer.kernel(k)
	}
	r.Kernels = append(r.Kernels, described)
}

func dataOf(d spv2nir.Data) data {
	described := data{Size: d.Size, Align: d.Align}
	for _, v := range d.Vars {
		described.Vars = append(described.Vars, variable{v.Name, v.Offset, v.Size, v.ReadOnly})
	}
	for _, r := range d.Relocs {
		described.Relocs = append(described.Relocs, relocation(r))
	}
	return described
}

func (r *Report) addShader(s *nir.Shader) {
	for _, f := range s.Funcs {
		if f.HasBody() {
			r.Functions++
		} else {
			r.addImport(f.Name)
		}
	}
	for _, v := range s.Vars {
		if v.Linkage == nir.Import {
			r.addImport(v.Name)
		}
	}
	for i, info := range s.Printfs {
		texts := strings.Split(strings.TrimSuffix(info.Strings, "\x00"), "\x00")
		r.Printfs = append(r.Printfs, printfInfo{i + 1, texts[0], info.ArgSizes, texts[1:]})
	}
}

func (r *Report) addImport(name string) {
	symbol := importedSymbol{Name: name}
	if _, ok := clc.Demangle(name); ok {
		symbol.Demangled = clc.Readable(name)
	}
	r.Imports = append(r.Imports, symbol)
}

func (r *Report) addSPIRV(p *spv2nir.Program) error {
	for _, m := range p.SPIRV() {
		major, minor := m.Version()
		described := module{Version: fmt.Sprintf("%d.%d", major, minor), Extensions: m.Extensions()}
		for _, c := range m.Capabilities() {
			described.Capabilities = append(described.Capabilities, c.String())
		}
		r.Modules = append(r.Modules, described)
	}
	constants, err := p.SpecConstants()
	for _, c := range constants {
		t := launch.TypeOf(c.Type, "")
		r.SpecConstants = append(r.SpecConstants, specConstant{c.ID, c.Name, t.String(), t.Format(c.Default)})
	}
	return err
}
