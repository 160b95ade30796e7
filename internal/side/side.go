// Package side has what side tables, which are slices indexed by the id of a value or block, have in common.
package side

import "slices"

// Zeroed returns n zero elements, in the storage of s if they fit.
func Zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// Extended returns s with at least n elements, the new ones being zero.
func Extended[T any](s []T, n int) []T { return append(s, make([]T, max(0, n-len(s)))...) }

// Pop removes and returns the last element of a stack.
func Pop[T any](stack *[]T) T {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
