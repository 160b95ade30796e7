package spv2nir

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
)

// A module is one input, in any form. Each translation is the caller's to change.
type module interface {
	PointerBits() int
	Entries() []string
	Initializers() []string
	Finalizers() []string
	Exports() []string
	Translate(context.Context, vtn.Options) (*nir.Shader, error)
}

func openModule(data []byte, limits nir.Limits) (module, error) {
	switch {
	case int64(len(data)) > limits.ModuleBytes:
		return nil, fmt.Errorf("%w: the module has %d bytes, and ModuleBytes is %d", nir.LimitModuleBytes, len(data), limits.ModuleBytes)
	case nir.IsBinary(data):
		return openIR(func() (*nir.Shader, error) { return nir.ParseBinary(data, limits) })
	case nir.IsText(data):
		return openIR(func() (*nir.Shader, error) { return nir.ParseText(data, limits) })
	}
	return vtn.Open(data, limits)
}

// An irModule is the IR's text or binary form. It has been translated already, so spec constants
// and a target's choices of instruction no longer apply.
type irModule struct {
	parse       func() (*nir.Shader, error)
	unused      atomic.Pointer[nir.Shader] // what opening parsed, which serves the first translation
	pointerBits int

	entries, initializers, finalizers, exports []string
}

func openIR(parse func() (*nir.Shader, error)) (module, error) {
	s, err := parse()
	if err != nil {
		return nil, err
	}
	m := &irModule{parse: parse, pointerBits: s.PointerBits}
	for _, e := range s.Entries {
		m.entries = append(m.entries, e.Name)
		if e.Initializer {
			m.initializers = append(m.initializers, e.Name)
		}
		if e.Finalizer {
			m.finalizers = append(m.finalizers, e.Name)
		}
	}
	for _, f := range s.Funcs {
		if f.Linkage == nir.Export || f.Linkage == nir.LinkOnce {
			m.exports = append(m.exports, f.Name)
		}
	}
	m.unused.Store(s)
	return m, nil
}

func (m *irModule) PointerBits() int       { return m.pointerBits }
func (m *irModule) Entries() []string      { return m.entries }
func (m *irModule) Initializers() []string { return m.initializers }
func (m *irModule) Finalizers() []string   { return m.finalizers }
func (m *irModule) Exports() []string      { return m.exports }

func (m *irModule) Translate(ctx context.Context, o vtn.Options) (s *nir.Shader, err error) {
	s = m.unused.Swap(nil)
	if s == nil {
		s, err = m.parse()
		if err != nil {
			return nil, err
		}
	}
	narrow(s, o)
	return s, ctx.Err()
}

// narrow leaves in s what vtn would have translated for those options.
func narrow(s *nir.Shader, o vtn.Options) {
	if o.Entry == "" {
		return
	}
	s.Entries = []*nir.Entry{s.Entry(o.Entry)}
	s.Funcs = nil
	if !o.AllVars {
		s.Vars = nil
	}
	s.Collect()
}
