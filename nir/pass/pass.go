// Package pass links, optimizes and lowers shaders.
//
// [Lower] is the pipeline that a driver wants. [Run] applies passes by name, and [Link] joins
// shaders. All of them change the shader in place; after an error it must not be used.
package pass

import (
	"context"
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
)

// Options configure [Lower] and [Run]. The zero Options suit the zero [nir.Target], without a library.
type Options struct {
	Target nir.Target
	Limits nir.Limits

	// Library supplies the functions that a shader imports. It may be nil.
	Library Library
	// Cache keeps the library's functions from one compilation to the next. It may be nil.
	Cache *Cache
	// KeepBuiltins leaves a call to one of libclc's functions as it is if Library does not have
	// the function, for an executor or a back end that supplies it.
	KeepBuiltins bool

	// After, if set, is called after each pass. It must not change the shader.
	After func(pass string, s *nir.Shader)
	// Validate checks the shader after each pass.
	Validate bool
}

// A pass has one of its two functions set.
type pass struct {
	name         string
	shader       func(context.Context, *nir.Shader, Options) error
	optimization func(*optimizer) (changed bool)
}

var passes = []pass{
	{name: "link", shader: linkLibrary},
	{name: "inline", shader: inline},
	{name: "remove-unused", shader: removeUnused},
	{name: "printf", shader: lowerPrintf},

	{name: "optimize", shader: optimizeAll},
	{name: "split-copies", optimization: (*optimizer).splitCopies},
	{name: "split-vars", optimization: (*optimizer).splitVars},
	{name: "vars-to-ssa", optimization: (*optimizer).varsToSSA},
	{name: "derefs", optimization: (*optimizer).derefs},
	{name: "copy-prop", optimization: (*optimizer).copyProp},
	{name: "constant-fold", optimization: (*optimizer).constantFold},
	{name: "algebraic", optimization: (*optimizer).algebraic},
	{name: "cse", optimization: (*optimizer).cse},
	{name: "dce", optimization: (*optimizer).dce},
	{name: "clean-cfg", optimization: (*optimizer).cleanCFG},

	{name: "structurize", shader: structurizeAll},
	{name: "explicit-io", shader: explicitIO},
	{name: "scalarize", shader: scalarize},
	{name: "lower-work-items", shader: lowerWorkItems},
	{name: "lower-conversions", shader: lowerConversions},
	{name: "lower-small-bits", shader: lowerSmallBits},
	{name: "lower-wide-vectors", shader: lowerWideVectors},
	{name: "lower-int64", shader: lowerInt64},
}

// Names lists the passes that [Run] knows.
func Names() []string {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.name
	}
	return names
}

func indexOf(name string) int {
	return slices.IndexFunc(passes, func(p pass) bool { return p.name == name })
}

// Lower makes s self-contained and optimizes it: it links the library, inlines every call, turns
// variables into SSA values and printf into writes to a buffer, and applies the lowerings that
// the target asks for. What remains is the entry points, or if there are none the exported
// functions, and whatever they need.
func Lower(ctx context.Context, s *nir.Shader, o Options) error {
	err := Run(ctx, s, o, "link")
	if err == nil && len(s.Printfs) > 0 { // while the functions are still small
		err = Run(ctx, s, o, "remove-unused", "printf")
	}
	if err == nil {
		err = Run(ctx, s, o, "inline", "remove-unused", "optimize", "remove-unused")
	}
	if err != nil {
		return err
	}
	return lowerForTarget(ctx, s, o)
}

// Run applies the named passes in order. If a name is unknown it applies none.
func Run(ctx context.Context, s *nir.Shader, o Options, names ...string) error {
	for _, name := range names {
		if indexOf(name) < 0 {
			return fmt.Errorf("%w: unknown pass %q%s", nir.ErrInvalid, name, diag.Hint(name, Names()))
		}
	}
	s.FlushDenormals = s.FlushDenormals || o.Target.FlushDenormals
	for _, name := range names {
		if err := passes[indexOf(name)].apply(ctx, s, o); err != nil {
			return err
		}
		if o.After != nil {
			o.After(name, s)
		}
		if o.Validate {
			if err := s.Validate(); err != nil {
				return fmt.Errorf("after the pass %s: %w", name, err)
			}
		}
	}
	return nil
}

func (p *pass) apply(ctx context.Context, s *nir.Shader, o Options) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if p.shader != nil {
		return p.shader(ctx, s, o)
	}
	opt := newOptimizer(ctx, s.FloatMode())
	defer opt.release()
	for _, f := range s.Funcs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if f.HasBody() {
			opt.begin(f)
			p.optimization(opt)
		}
	}
	return ctx.Err()
}
