package exec

import "sync"

// A handleTable holds the opaque objects of a run: images, samplers, pipes, events and the like.
// Each family of intrinsics has its own types for them. The handle 0 is null.
type handleTable struct {
	mu      sync.RWMutex
	objects []any
}

// newHandle returns the value by which a kernel refers to an object. Any worker may call it.
func (r *run) newHandle(object any) uint64 {
	t := &r.handles
	t.mu.Lock()
	defer t.mu.Unlock()
	t.objects = append(t.objects, object)
	return uint64(len(t.objects))
}

// objectOf returns the object behind a handle, if there is one of that type.
func objectOf[T any](r *run, handle uint64) (object T, ok bool) {
	t := &r.handles
	t.mu.RLock()
	defer t.mu.RUnlock()
	if handle-1 < uint64(len(t.objects)) {
		object, ok = t.objects[handle-1].(T)
	}
	return object, ok
}

// A stateSet holds what families of intrinsics keep for a run or a work-group, one value of each type.
type stateSet []any

// stateOf returns the T in s, which starts as its zero value. A run's set is guarded by its lock of atomics.
func stateOf[T any](s *stateSet) *T {
	for _, state := range *s {
		if t, ok := state.(*T); ok {
			return t
		}
	}
	t := new(T)
	*s = append(*s, t)
	return t
}
