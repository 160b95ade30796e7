package structure

import "github.com/spv2nir/spv2nir/internal/side"

// An ancestry is a tree that grows at its leaves and finds ancestors in logarithmic time, by
// Myers's skew-binary jump pointers. Its nodes are numbered as they are added; 0 is the root.
type ancestry []struct{ parent, jump, depth int32 }

func (a *ancestry) reset() { *a = side.Zeroed(*a, 1) }

func (a *ancestry) add(parent int32) int32 {
	t := *a
	child := t[parent]
	if far := t[child.jump]; child.depth-far.depth == far.depth-t[far.jump].depth {
		child.jump = far.jump
	} else {
		child.jump = parent
	}
	child.parent = parent
	child.depth++
	*a = append(*a, child)
	return int32(len(t))
}

// climb returns the nearest of n and its ancestors that is high enough. The root must be.
func (a ancestry) climb(n int32, highEnough func(int32) bool) int32 {
	for !highEnough(n) {
		if far := a[n].jump; highEnough(far) {
			n = a[n].parent
		} else {
			n = far
		}
	}
	return n
}

// atDepth returns n's ancestor at the given depth, or n if it is not below that.
func (a ancestry) atDepth(n, depth int32) int32 {
	return a.climb(n, func(m int32) bool { return a[m].depth <= depth })
}

// common returns the lowest common ancestor of two nodes.
func (a ancestry) common(m, n int32) int32 {
	m, n = a.atDepth(m, a[n].depth), a.atDepth(n, a[m].depth)
	for m != n {
		if a[m].jump == a[n].jump {
			m, n = a[m].parent, a[n].parent
		} else {
			m, n = a[m].jump, a[n].jump
		}
	}
	return m
}
