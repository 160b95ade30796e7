// Package pass links, optimizes and lowers shaders.
//
// [Lower] is the pipeline that a driver wants. [Run] applies passes by name, and [Link] joins
// shaders. All of them change the shader in place; after an error it must not be used.
package pass

import (
	"context"
	"fmt"
	"strings"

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

// A Library gives functions by their linkage names. It is asked only for those that a shader reaches.
type Library interface {
	// Func returns the function of that name, or nil and no error if there is none. Neither
	// the function nor anything that it refers to is ever written to.
	Func(ctx context.Context, name string) (*nir.Func, error)
}

// A Cache keeps library functions linked and optimized, for each target. The zero Cache is
// empty and ready for concurrent use.
type Cache struct{}

// A pass has one of its two functions set.
type pass struct {
	name     string
	function func(f *nir.Func) (changed bool)
	shader   func(ctx context.Context, s *nir.Shader, o Options) error
}

var passes = []pass{}

// Names lists the passes that [Run] knows.
func Names() []string {
	names := make([]string, len(passes))
	for i, p := range passes {
		names[i] = p.name
	}
	return names
}

// Run applies the named passes in order. If a name is unknown it applies none.
func Run(_ context.Context, _ *nir.Shader, _ Options, names ...string) error {
	if len(names) > 0 {
		return fmt.Errorf("%w: no pass is named %s", nir.ErrUnsupported, strings.Join(names, ", "))
	}
	return nil
}

// Lower makes s self-contained and optimizes it.
func Lower(_ context.Context, _ *nir.Shader, _ Options) error {
	return fmt.Errorf("%w: the pipeline has no passes", nir.ErrUnsupported)
}

// Link joins shaders into one, resolving what each imports against what the others export.
// It takes them apart: only the result may be used afterwards.
func Link(shaders ...*nir.Shader) (*nir.Shader, error) {
	if len(shaders) != 1 {
		return nil, fmt.Errorf("%w: linking several shaders", nir.ErrUnsupported)
	}
	return shaders[0], nil
}
