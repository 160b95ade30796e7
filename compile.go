package spv2nir

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

// Options configure a compilation. The zero Options compile for a device that has everything,
// with the built-in math library.
type Options struct {
	Target nir.Target
	// Spec gives the bits of specialization constants by id, zero-extended.
	Spec map[uint32]uint64

	// Libclc puts libclc, or no library at all, in the place of package mathlib. If it is nil, the
	// variable SPV2NIR_LIBCLC may do so, for a libclc that the whole process shares.
	Libclc *Libclc
	// KeepBuiltins leaves a call as it is if there is no math library or it lacks the function, for a
	// back end that has its own. [Kernel.Imports] lists them. Otherwise such a call is an error.
	KeepBuiltins bool
	// RelaxedMath is OpenCL's build option -cl-fast-relaxed-math, which compilers do not record in
	// SPIR-V. All float arithmetic gets the fast-math flags, and math functions their relaxed forms.
	RelaxedMath bool

	// OnlyReached saves translating the functions that no kernel reaches, if there is any kernel.
	OnlyReached bool

	// Preset names the pipeline: "gpu" gives the best form for a scalar GPU. [pass.Presets] lists
	// them, and each implies OnlyReached. Without a preset, the pipeline is [pass.Lower].
	Preset string
	// NoLower leaves the pipeline out. It does not go with a Preset.
	NoLower bool
	// Passes are run after it, in order. They are among [pass.Names], or are named in Custom.
	Passes []string
	// Custom has the driver's own passes. A [Kernel] describes the IR as they leave it.
	Custom []pass.Pass
	// After, if set, sees the shader after "translate" and after each pass. It must not change it.
	After func(pass string, s *nir.Shader)
	// Timed, if set, is told how long "translate" and each pass took.
	Timed func(pass string, elapsed time.Duration)
	// Validate checks the IR after each pass, which is slow.
	Validate bool

	// Jobs is the number of goroutines that work at once; 0 means one for each core.
	// The result does not depend on it.
	Jobs int
}

// Compile returns the named kernel, linked and optimized. The name may be empty if the program has
// just one. When ctx is cancelled, Compile returns its error promptly and leaves no goroutine.
func (p *Program) Compile(ctx context.Context, name string, o Options) (*Kernel, error) {
	name, err := p.kernelNamed(name)
	if err != nil {
		return nil, err
	}
	s, data, err := p.build(ctx, name, o, true)
	if err != nil {
		return nil, err
	}
	return describe(s, s.Entries[0], data, featureCache{}), nil
}

// Describe returns what [Program.Compile] knows about each kernel, in the order of
// [Program.Kernels], at the price of compiling them as one shader, which they share.
// With [Options.NoLower] that is quick and needs no libclc, but private memory is overstated.
func (p *Program) Describe(ctx context.Context, o Options) ([]*Kernel, error) {
	s, data, err := p.build(ctx, "", o, true)
	if err != nil {
		return nil, err
	}
	kernels, features := make([]*Kernel, len(s.Entries)), featureCache{}
	for i, e := range s.Entries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		kernels[i] = describe(s, e, data, features)
	}
	return kernels, nil
}

// Build is like [Program.Compile], but returns only the IR, and for an empty name that of the
// whole program, which need not have a kernel.
func (p *Program) Build(ctx context.Context, name string, o Options) (*nir.Shader, error) {
	if name != "" {
		if _, err := p.kernelNamed(name); err != nil {
			return nil, err
		}
	}
	s, _, err := p.build(ctx, name, o, !o.NoLower)
	return s, err
}

func (p *Program) build(ctx context.Context, entry string, o Options, layOut bool) (s *nir.Shader, data Data, err error) {
	if err := p.checkSpec(o.Spec); err != nil {
		return nil, data, err
	}
	o.Target = o.Target.Normalized()
	start := time.Now()
	s, err = p.translate(ctx, vtn.Options{
		Target: o.Target, Spec: o.Spec, RelaxedMath: o.RelaxedMath, Jobs: o.Jobs,
		Entry: entry, OnlyReached: o.OnlyReached || o.Preset != "", AllVars: layOut,
	})
	if err == nil && layOut {
		data, err = layOutData(s, o.NoLower && p.isCompiledKernel())
	}
	if err == nil && o.Timed != nil {
		o.Timed("translate", time.Since(start))
	}
	if err == nil {
		err = p.transform(ctx, s, o)
	}
	if err != nil {
		return nil, Data{}, err
	}
	return s, data, nil
}

// isCompiledKernel reports whether p has the form of a [Kernel.Shader] that was cached.
func (p *Program) isCompiledKernel() bool {
	_, isIR := p.modules[0].(*irModule)
	return isIR && len(p.modules) == 1 && len(p.kernels) == 1
}

func (p *Program) translate(ctx context.Context, o vtn.Options) (*nir.Shader, error) {
	if len(p.modules) == 1 {
		return p.modules[0].Translate(ctx, o)
	}
	// Any function may be reached through another module, so none can be left out.
	whole := o
	whole.Entry = ""
	whole.OnlyReached = false
	whole.Linked = map[string]bool{}
	for _, name := range p.gather(module.Exports) {
		whole.Linked[name] = true
	}
	shaders := make([]*nir.Shader, len(p.modules))
	for i, m := range p.modules {
		var err error
		shaders[i], err = m.Translate(ctx, whole)
		if err != nil {
			return nil, err
		}
		for _, v := range shaders[i].Vars {
			v.Placed = v.Placed && !isData(v) // it was placed in another program's block
		}
	}
	s, err := pass.Link(shaders...)
	if err == nil {
		narrow(s, o)
	}
	return s, err
}

func (p *Program) transform(ctx context.Context, s *nir.Shader, o Options) error {
	if o.After != nil {
		o.After("translate", s)
	}
	library := &libraryView{libclc: cmp.Or(o.Libclc, &systemLibclc), key: libraryKey{s.PointerBits, o.Target}}
	options := pass.Options{
		Target: o.Target, Limits: p.limits, Custom: o.Custom, Jobs: o.Jobs,
		After: o.After, Timed: o.Timed, Validate: o.Validate,
		Library: library, Cache: &library.libclc.cache, KeepBuiltins: o.KeepBuiltins,
	}
	if !o.UsesLibclc() {
		options.Library = &mathlib.Library{Target: o.Target, Mode: s.FloatMode(), PointerBits: s.PointerBits}
	}
	return library.explain(runPipeline(ctx, s, options, o))
}

func runPipeline(ctx context.Context, s *nir.Shader, options pass.Options, o Options) error {
	if o.Preset != "" {
		return runPreset(ctx, s, options, o)
	}
	if !o.NoLower {
		if err := pass.Lower(ctx, s, options); err != nil {
			return err
		}
	}
	passes := o.Passes
	if o.Target.Lacks != 0 { // before the caller's passes, which may turn pointers and images into plain numbers
		passes = append([]string{"check-features"}, passes...)
	}
	return pass.Run(ctx, s, options, passes...)
}

func runPreset(ctx context.Context, s *nir.Shader, options pass.Options, o Options) error {
	if o.NoLower {
		return fmt.Errorf("%w: a preset lowers, so it does not go with NoLower", nir.ErrInvalid)
	}
	preset, err := pass.FindPreset(o.Preset)
	if err != nil {
		return err
	}
	options.Target = preset.Target(o.Target)
	if err := preset.Run(ctx, s, options); err != nil {
		return err
	}
	return pass.Run(ctx, s, options, o.Passes...)
}
