// Package printf implements OpenCL C's printf: formats, the tables that a compiler makes of
// them, and the decoding of a device's buffer on the host.
//
// The buffer begins with a little-endian uint32 that counts the bytes in use, itself included;
// the host sets it to 4. Records follow. Each is a uint32, the 1-based position of its [Info] in
// the shader's table, and then the arguments, each starting at a multiple of 4 bytes. A call that
// would not fit writes nothing and leaves the count as it was. A [Copied] string is a uint32, its
// length, and then its characters.
package printf

import (
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

// Info describes one call of printf. It does not change once a shader refers to it.
type Info struct {
	// Strings holds the format and then every string that a %s may print, each ending in a
	// NUL. The argument of a %s is an offset into it.
	Strings string
	// ArgSizes has each argument's size in bytes. A 3-vector takes the room of four lanes.
	// A %s may have the size [Copied] instead.
	ArgSizes []int
}

// Copied is the size of a %s whose string is known only at run time. The argument in the IR is a
// pointer to it, and the record holds a copy.
const Copied = 0

// MaxLengths returns, for each argument, the most characters that it prints if it is a string.
// No more may be read, since with a precision the string need not end in a NUL.
func (i *Info) MaxLengths() []int {
	lengths := slices.Repeat([]int{math.MaxInt32}, len(i.ArgSizes))
	arg := 0
	for c := range Conversions(i.Format()) {
		if arg < len(lengths) && c.precision >= 0 {
			lengths[arg] = c.precision
		}
		arg++
	}
	return lengths
}

// Format returns the call's format string.
func (i *Info) Format() string { return i.stringAt(0) }

func (i *Info) stringAt(offset int) string {
	s, _, _ := strings.Cut(i.Strings[offset:], "\x00")
	return s
}

const wordSize = 4

func padded(size int) int { return numeric.AlignUp(size, wordSize) }
