package vtn

import (
	"context"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A Library gives out a module's exported functions and variables by name. It reads no more of
// the module than they need, and each part only once. It is safe for concurrent use.
//
// All that it returns is shared, and must not be changed.
type Library struct {
	exports map[string]spirv.ID

	mu    sync.Mutex
	scope *scope
}

// Library returns the module as a library. Of the options, Entry, AllVars and Jobs mean nothing to it.
func (m *Module) Library(options Options) (l *Library, err error) {
	options.Jobs = 1
	l = &Library{scope: m.newScope(options), exports: make(map[string]spirv.ID, len(m.functions))}
	var at int
	defer m.catch(&err, &at)
	for _, offset := range m.globals {
		in := m.inst(offset)
		if op := in.Op(); op != spirv.OpFunction && op != spirv.OpVariable && op != spirv.OpUntypedVariableKHR {
			continue
		}
		if dec, ok := m.decoration(in.Result(), spirv.DecorationLinkageAttributes); ok {
			at = int(offset)
			if name, linkage := linkageOf(dec); linkage != nir.Import {
				l.exports[name] = in.Result()
			}
		}
	}
	return l, nil
}

// Func returns the exported function of that name, or nil if there is none. Every function of the
// module that it reaches has its body too; what the module imports stays a declaration.
func (l *Library) Func(ctx context.Context, name string) (f *nir.Func, err error) {
	err = l.lookUp(ctx, name, func(s *scope, g *global) {
		if g.kind == globalFunction {
			f = s.reach(int(g.at))
		}
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Var returns the exported variable of that name, or nil if there is none or it cannot be translated.
func (l *Library) Var(name string) (v *nir.Variable) {
	err := l.lookUp(context.Background(), name, func(s *scope, g *global) {
		if g.kind == globalAddress {
			v = s.addresses[g.at].variable
		}
	})
	if err != nil {
		return nil
	}
	return v
}

// lookUp hands the export of that name, if any, to use, and then finishes all that use has reached.
func (l *Library) lookUp(ctx context.Context, name string, use func(*scope, *global)) (err error) {
	id, ok := l.exports[name]
	if !ok {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s := l.scope
	defer func() {
		if err != nil { // the scope may hold half a body, which a later call must not reach
			l.scope = s.newScope(s.options)
		}
	}()
	defer s.catch(&err, new(int))

	use(s, s.global(id))
	for err == nil && (len(s.reached) > 0 || s.initialized < len(s.variables)) {
		if err = s.buildReached(ctx, nil); err == nil {
			err = s.initializeVariables()
		}
	}
	return err
}
