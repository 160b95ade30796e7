package link

import (
	"context"
	"fmt"
	"sync"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/opt"
)

// A Cache keeps library functions linked and optimized, for each target. It knows a function by
// the pointer that the [Library] returns. The zero Cache is empty and ready for concurrent use.
type Cache struct {
	mu    sync.RWMutex
	funcs map[cacheKey]*nir.Func
}

type cacheKey struct {
	source *nir.Func
	target nir.Target
}

// optimized returns the library's definition of a declaration, with all its calls inlined, or
// else the declaration. The result is shared.
func (c *Cache) optimized(j *job.Job, declaration *nir.Func, library Library) (*nir.Func, error) {
	source, err := lookUp(j.Ctx, declaration, library)
	if err != nil || !source.HasBody() {
		return source, err
	}
	key := cacheKey{source, j.Target}
	key.target.FlushDenormals = j.Shader.FlushDenormals
	c.mu.RLock()
	f := c.funcs[key]
	c.mu.RUnlock()
	if f != nil {
		return f, nil
	}

	// Goroutines that miss together each do the work, so that none waits on another's context.
	apart := job.New(job.Settings{Ctx: j.Ctx, Shader: &nir.Shader{FlushDenormals: j.Shader.FlushDenormals}, Target: key.target, Limits: j.Limits})
	defer apart.Release()
	f, err = optimizeCopy(apart, source, library)
	if err != nil {
		return nil, fmt.Errorf("in the library's %s: %w", job.NameOf(source), err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.funcs == nil {
		c.funcs = map[cacheKey]*nir.Func{}
	}
	if c.funcs[key] == nil {
		c.funcs[key] = f
	}
	return c.funcs[key], nil
}

// lookUp returns the library's definition of a declaration, or else the declaration.
func lookUp(ctx context.Context, declaration *nir.Func, library Library) (*nir.Func, error) {
	if library == nil {
		return declaration, nil
	}
	f, err := library.Func(ctx, declaration.Name)
	if err != nil {
		return nil, fmt.Errorf("linking %s: %w", job.NameOf(declaration), err)
	}
	if f == nil {
		return declaration, nil
	}
	return f, nil
}

// optimizeCopy leaves the library's variables shared, so that two functions that use one table still do when both are linked.
func optimizeCopy(j *job.Job, source *nir.Func, libclc Library) (*nir.Func, error) {
	library := correctedLibrary{j: j, libclc: libclc, uncorrected: map[*nir.Func]bool{}}
	im := importer{define: library.define}
	f := im.function(library.corrected(source))
	if err := im.finish(); err != nil {
		return nil, err
	}
	for _, part := range im.funcs {
		makeExact(part)
	}
	if err := inlineInto(j, []*nir.Func{f}, opt.Optimize); err != nil {
		return nil, err
	}
	err := optimize(j, f)
	f.Compact() // so that it no longer names what it has ceased to use
	return f, err
}

// A correctedLibrary is libclc with its hooks answered and its faults made up for.
// Only the library's own functions pass through it, so no name of a user's can change what it does.
type correctedLibrary struct {
	j           *job.Job
	libclc      Library
	uncorrected map[*nir.Func]bool // the declarations that corrections call
}

// define returns the function that stands for one which the library refers to.
func (l correctedLibrary) define(f *nir.Func) (*nir.Func, error) {
	if answer, ok := clc.Hook(f.Name, &l.j.Target); ok && f.Result != nil {
		return constantFunc(f, answer), nil
	}
	if f.HasBody() {
		return f, nil
	}
	definition, err := lookUp(l.j.Ctx, f, l.libclc)
	if err != nil || !definition.HasBody() || l.uncorrected[f] {
		return definition, err
	}
	return l.corrected(definition), nil
}

func (l correctedLibrary) corrected(f *nir.Func) *nir.Func {
	correction := clc.Correction(f.Name, f.PointerBits(), &l.j.Target)
	if correction == nil {
		return f
	}
	for _, callee := range correction.Callees() {
		l.uncorrected[callee] = true
	}
	return correction
}

// constantFunc returns a function like hook that always gives one answer.
func constantFunc(hook *nir.Func, answer bool) *nir.Func {
	f := nir.NewFunc(hook.Name, hook.PointerBits())
	f.Params, f.Result = hook.Params, hook.Result
	b := nir.AtEnd(f.NewBlock())
	result := b.ImmBool(answer).Splat(f.Result.Shape().Lanes())
	if bits := f.Result.Shape().Bits(); bits > 1 {
		result = b.B2I(result, bits)
	}
	b.Return(result)
	return f
}

// makeExact protects arithmetic that depends on every rounding, though libclc does not say so.
func makeExact(f *nir.Func) {
	for v := range f.Values() {
		if v.Op().IsALU() {
			v.SetFlags(v.Flags()&^(nir.FastMath|nir.Approx) | nir.Exact)
		}
	}
}
