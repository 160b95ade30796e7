package conform

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/internal/refmath"
)

var (
	floats      = []clc.Base{clc.Half, clc.Float, clc.Double}
	onlyFloat   = []clc.Base{clc.Float}
	signed      = []clc.Base{clc.Char, clc.Short, clc.Int, clc.Long}
	unsigned    = []clc.Base{clc.UChar, clc.UShort, clc.UInt, clc.ULong}
	numbers     = []clc.Base{clc.UChar, clc.UShort, clc.UInt, clc.ULong, clc.Half, clc.Float, clc.Double}
	allWidths   = []int{1, 2, 3, 4, 8, 16}
	scalarWidth = []int{1}
)

func vectorWidths() []int { return allWidths[1:] }

func formatOf(t clc.Base) refmath.Format { return refmath.Format(t.Bits()) }

func intOf(t clc.Base) refmath.Int { return refmath.Int{Bits: t.Bits(), Signed: t.IsSigned()} }

// A role derives the type of an operand or a result from the type that names an overload.
type role func(clc.Base) clc.Base

func same(t clc.Base) clc.Base { return t }

func int32Of(clc.Base) clc.Base { return clc.Int }

func unsignedOf(t clc.Base) clc.Base { return unsigned[sizeClass(t)] }

func twiceAsWide(t clc.Base) clc.Base {
	if t.IsSigned() {
		return signed[sizeClass(t)+1]
	}
	return unsigned[sizeClass(t)+1]
}

// sizeClass is 0 for a type of one byte, and 3 for one of eight.
func sizeClass(t clc.Base) int { return bits.TrailingZeros(uint(t.Bits() / 8)) }

func typeName(t clc.Base, width int) string {
	if width == 1 {
		return t.String()
	}
	return t.String() + strconv.Itoa(width)
}

// A column is one operand or result, as each trial has it.
type column struct {
	element clc.Base
	lanes   int
	array   bool // a stretch of memory, not a vector
}

// stride returns how many elements a work-item's share of the buffer takes, padding included.
func (c column) stride() int {
	if c.lanes == 3 && !c.array {
		return 4
	}
	return c.lanes
}

func (c column) elementSize() int { return c.element.Bits() / 8 }

func (c column) size() int { return c.stride() * c.elementSize() }

// showLane spells a value so that it reads back exactly.
func showLane(t clc.Base, x uint64) string {
	switch {
	case t.IsFloat() && formatOf(t).IsNaN(x):
		return fmt.Sprintf("nan(%#x)", x)
	case t.IsFloat():
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(formatOf(t).Decode(x), 'x', -1, 64)), "+")
	case t.IsSigned():
		return strconv.FormatInt(int64(intOf(t).Extend(x)), 10)
	}
	return fmt.Sprintf("%#x", x)
}

// show spells the lanes of one column.
func (c column) show(lane func(i int) string) string {
	if c.lanes == 1 {
		return lane(0)
	}
	parts := make([]string, c.lanes)
	for i := range parts {
		parts[i] = lane(i)
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
