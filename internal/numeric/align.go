package numeric

// AlignUp returns the least multiple of alignment, a power of two, that is not below n.
func AlignUp[T int | int64 | uint64](n T, alignment int) T {
	return (n + T(alignment) - 1) &^ (T(alignment) - 1)
}

// AlignAt returns the alignment of an address that lies offset bytes past a multiple of align.
func AlignAt(align int, offset int64) int {
	both := int64(align) | offset
	return int(both & -both)
}
