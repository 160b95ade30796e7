package vtn

import (
	"context"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A Library gives out a module's exported functions by name. It reads no more of
// the module than they need, and each part only once. It is safe for concurrent use.
//
// All that it returns is shared, and must not be changed.
type Library struct {
	exports map[string]int // places in Module.functions

	mu    sync.Mutex
	scope *scope
}

// Library returns the module as a library. Of the options, Entry, AllVars and Jobs mean nothing to it.
func (m *Module) Library(options Options) (l *Library, err error) {
	options.Jobs = 1
	l = &Library{scope: m.newScope(options), exports: make(map[string]int, len(m.functions))}
	var at int
	defer m.catch(&err, &at)
	for i, fn := range m.functions {
		if dec, ok := m.decoration(fn.id, spirv.DecorationLinkageAttributes); ok {
			at = int(fn.start)
			if name, linkage := linkageOf(dec); linkage != nir.Import {
				l.exports[name] = i
			}
		}
	}
	return l, nil
}

// Func returns the exported function of that name, or nil if there is none. Every function of the
// module that it reaches has its body too; what the module imports stays a declaration.
func (l *Library) Func(ctx context.Context, name string) (*nir.Func, error) {
	i, ok := l.exports[name]
	if !ok {
		return nil, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	f, err := l.scope.complete(ctx, i)
	if err != nil { // the scope may hold half a body, which a later call must not reach
		l.scope = l.scope.newScope(l.scope.options)
		return nil, err
	}
	return f, nil
}

// complete builds the i'th function with all that it reaches, the initializers of variables included.
func (s *scope) complete(ctx context.Context, i int) (f *nir.Func, err error) {
	defer s.catch(&err, new(int(s.functions[i].start)))
	f = s.reach(i, nil)
	for err == nil && (len(s.reached) > 0 || s.initialized < len(s.variables)) {
		err = s.buildReached(ctx, nil)
		if err == nil {
			err = s.initializeVariables()
		}
	}
	return f, err
}
