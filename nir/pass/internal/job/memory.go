package job

import (
	"reflect"
	"sync"

	"github.com/spv2nir/spv2nir/nir"
)

// memory is what passes remember of each function, whichever worker has it next.
type memory struct {
	mu    sync.Mutex
	notes map[noteKey]any
}

type noteKey struct {
	f    *nir.Func
	kind reflect.Type
}

// Remembered returns the one T that belongs to the present function. It lasts from one pass to the
// next, so that a pass need not do again what it has done. It may be forgotten between any two.
func Remembered[T any](j *Job) *T {
	m, key := j.memory, noteKey{j.Func(), reflect.TypeFor[T]()}
	m.mu.Lock()
	defer m.mu.Unlock()
	note, ok := m.notes[key].(*T)
	if ok {
		return note
	}
	if m.notes == nil {
		m.notes = map[noteKey]any{}
	}
	note = new(T)
	m.notes[key] = note
	return note
}

// Forget drops all that is [Remembered].
func (j *Job) Forget() { j.memory.notes = nil }
