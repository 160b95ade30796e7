// Package pass links, optimizes and lowers shaders.
//
// A [Preset] gives the best form for a kind of back end, and [Lower] only makes a shader
// self-contained and tidy. [Run] applies passes by name, and [Link] joins shaders. All of them
// change the shader in place; after an error it must not be used.
package pass

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/link"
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

	// Custom makes passes of the caller's known by their names. One that has the name of a
	// built-in pass takes its place, also in [Lower] and the presets.
	Custom []Pass
	// Jobs is the number of goroutines that may work on functions; 0 means one for each core.
	// The result does not depend on it.
	Jobs int

	// After, if set, is called after each pass. It must not change the shader.
	After func(pass string, s *nir.Shader)
	// Timed, if set, is told how long each pass took. Where functions go through passes side by
	// side, that is the sum over all workers.
	Timed func(pass string, elapsed time.Duration)
	// Validate checks the shader after each pass, and that the pass keeps the form that it says it does.
	Validate bool
}

// A Library gives functions by their linkage names. It is asked only for those that a shader reaches.
type Library interface {
	// Func returns the function of that name, or nil and no error if there is none. Neither
	// the function nor anything that it refers to is ever written to.
	Func(ctx context.Context, name string) (*nir.Func, error)
}

// A MathLibrary is a [Library] that keeps to the specification as it is, and may have cheaper forms
// of its functions. Any other is taken for libclc, and gets the corrections of package clc.
type MathLibrary interface {
	Library
	// Builtin returns the function of that name in a form that the marks allow, or nil. It calls nothing.
	Builtin(name string, marks nir.Builtin) *nir.Func
}

// A Cache keeps library functions linked and optimized, for each target. It knows a function by
// the pointer that the [Library] returns. The zero Cache is empty and ready for concurrent use.
type Cache struct{ funcs link.Cache }

// Link joins shaders into one, resolving what each imports against what the others export. An
// exported definition is preferred to one that is [nir.LinkOnce], and of those the first. What
// none defines stays imported, for the pass "link".
//
// Link takes the shaders apart: only the result may be used afterwards.
func Link(shaders ...*nir.Shader) (*nir.Shader, error) { return link.Shaders(shaders...) }

// A Pass is one step of a pipeline. [All] lists the built-in ones; [OnFuncs] and [OnShader] make others.
type Pass struct {
	Name string
	// Help says in a line what it does.
	Help string
	// Needs is the form that the shader is given before the pass runs.
	Needs Form
	// Keeps is the form that the shader still has afterwards, if it had it before.
	Keeps Form

	run     action       // of a pass on the whole shader
	runFunc job.FuncPass // of one that takes each function by itself
}

// An action is what a pass does.
type action func(*job.Job, *Options) error

// OnFuncs returns a pass that calls run for each function that has a body, one after the other.
func OnFuncs(name string, run func(*nir.Func, *analysis.Cache) (changed bool)) Pass {
	return OnShader(name, func(ctx context.Context, s *nir.Shader) error {
		var analyses analysis.Cache
		for _, f := range s.Funcs {
			if f.HasBody() && ctx.Err() == nil {
				analyses.SetFunc(f)
				run(f, &analyses)
			}
		}
		return ctx.Err()
	})
}

// OnShader returns a pass that calls run. Functions and variables that it makes the code refer to are added to the shader.
func OnShader(name string, run func(context.Context, *nir.Shader) error) Pass {
	return Pass{Name: name, run: func(j *job.Job, _ *Options) error {
		if err := run(j.Ctx, j.Shader); err != nil {
			return fmt.Errorf("in the pass %s: %w", name, err)
		}
		j.Shader.Collect()
		j.Forget() // it may have changed what is outside the functions
		return nil
	}}
}

// All lists the built-in passes.
func All() []Pass { return slices.Clone(table) }

// Names lists the names of [All].
func Names() []string { return namesOf(table) }

func namesOf(passes []Pass) []string {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.Name
	}
	return names
}

// find returns the custom or built-in pass of that name.
func (o *Options) find(name string) (*Pass, error) {
	for _, passes := range [...][]Pass{o.Custom, table} {
		i := slices.IndexFunc(passes, func(p Pass) bool { return p.Name == name && (p.run != nil || p.runFunc != nil) })
		if i >= 0 {
			return &passes[i], nil
		}
	}
	return nil, fmt.Errorf("%w: unknown pass %q%s", nir.ErrInvalid, name, diag.Hint(name, append(namesOf(o.Custom), Names()...)))
}

// replacesPasses reports whether a custom pass has the name of a built-in one.
func (o *Options) replacesPasses() bool {
	return slices.ContainsFunc(o.Custom, func(p Pass) bool { return slices.Contains(Names(), p.Name) })
}
