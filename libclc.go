package spv2nir

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/input"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
	"github.com/spv2nir/spv2nir/vtn"
)

// A Libclc is the SPIR-V build of libclc, which implements OpenCL's math functions. It is opened
// when a kernel first calls into it, and each function is translated once, so compilations should
// share one. The zero Libclc is the one that [clc.Find] finds for each program's pointer size.
//
// Its fields must not change once it is in use.
type Libclc struct {
	// Path names its file or folder. It may also be "system" for the one that is installed, "none" for
	// no math library at all, or "builtin" for package mathlib whatever SPV2NIR_LIBCLC says. The file
	// is mapped where the system allows, and must then not be rewritten in place.
	Path string
	// Data is its content, for a driver that embeds it. It comes before Path.
	Data []byte

	cache     pass.Cache
	mu        sync.Mutex
	modules   map[int]*vtn.Module // by pointer size
	libraries map[libraryKey]*vtn.Library
}

var systemLibclc Libclc

// UsesLibclc reports whether libclc, or no library at all, takes the place of package mathlib.
func (o Options) UsesLibclc() bool {
	if o.Libclc == nil {
		return clc.Choice("") != "" && clc.Choice("") != clc.Builtin
	}
	return o.Libclc.Data != nil || clc.Choice(o.Libclc.Path) != clc.Builtin
}

type libraryKey struct {
	pointerBits int
	target      nir.Target
}

func (l *Libclc) library(key libraryKey) (*vtn.Library, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if library := l.libraries[key]; library != nil {
		return library, nil
	}
	if l.modules == nil {
		l.modules, l.libraries = map[int]*vtn.Module{}, map[libraryKey]*vtn.Library{}
	}
	if l.modules[key.pointerBits] == nil {
		m, err := l.open(key.pointerBits)
		if err != nil {
			return nil, err
		}
		l.modules[key.pointerBits] = m
	}
	// libclc's algorithms count on each operation being rounded as written.
	library, err := l.modules[key.pointerBits].Library(vtn.Options{Target: key.target, Exact: true})
	l.libraries[key] = library
	return library, err
}

func (l *Libclc) open(pointerBits int) (m *vtn.Module, err error) {
	if l.Data != nil {
		return openLibrary("in memory", l.Data, pointerBits)
	}
	path, err := clc.Find(l.Path, pointerBits)
	if err != nil {
		return nil, err
	}
	file, err := input.Open(path, nir.Limits{}.OrDefault().ModuleBytes)
	if errors.Is(err, input.ErrTooLarge) {
		err = fmt.Errorf("%w: %w", nir.ErrLimit, err)
	}
	if err != nil {
		return nil, fmt.Errorf("libclc: %w", err)
	}
	m, err = openLibrary(path, file.Data, pointerBits)
	if err != nil {
		file.Close()
		return nil, err
	}
	runtime.AddCleanup(l, input.File.Close, file)
	return m, nil
}

func openLibrary(name string, data []byte, pointerBits int) (*vtn.Module, error) {
	m, err := vtn.Open(data, nir.Limits{})
	if err == nil && m.PointerBits() != pointerBits {
		err = fmt.Errorf("%w: it has %d-bit pointers, and the program %d-bit ones", nir.ErrInvalid, m.PointerBits(), pointerBits)
	}
	if err != nil {
		return nil, fmt.Errorf("libclc (%s): %w", name, err)
	}
	return m, nil
}

// A libraryView is a Libclc as one compilation sees it.
type libraryView struct {
	libclc  *Libclc
	key     libraryKey
	missing atomic.Pointer[error] // why there was none to ask
}

// Func implements [pass.Library]. A system without libclc has an empty one, so that the linker
// decides what a missing function means.
func (v *libraryView) Func(ctx context.Context, name string) (f *nir.Func, err error) {
	defer runtime.KeepAlive(v.libclc) // and so its mapping
	library, err := v.libclc.library(v.key)
	if errors.Is(err, clc.ErrNotFound) {
		v.missing.Store(new(err))
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	f, err = library.Func(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("libclc: %w", err)
	}
	return f, nil
}

// explain adds to a failure that libclc was looked for in vain.
func (v *libraryView) explain(err error) error {
	if missing := v.missing.Load(); err != nil && missing != nil {
		return fmt.Errorf("%w (%w)", err, *missing)
	}
	return err
}
