package nir

import "strconv"

// MaxLanes is the most lanes that a value can have.
const MaxLanes = 16

// A Shape is all the type that an SSA value has: 1 to 16 lanes of 1, 8, 16, 32 or 64 bits.
// The zero Shape belongs to instructions without a result.
type Shape struct{ bits, lanes uint8 }

// ShapeOf returns the shape with the given bit size and lane count.
func ShapeOf(bits, lanes int) Shape {
	return Shape{uint8(min(uint(bits), 255)), uint8(min(uint(lanes), 255))}
}

// Bits returns the size of one lane.
func (s Shape) Bits() int { return int(s.bits) }

// Lanes returns the number of lanes.
func (s Shape) Lanes() int { return int(s.lanes) }

// LaneBytes returns the size of one lane in memory, where a bool is a byte.
func (s Shape) LaneBytes() int { return (s.Bits() + 7) / 8 }

// Bytes returns how many bytes a load or store of that shape touches.
func (s Shape) Bytes() int64 { return int64(s.LaneBytes() * s.Lanes()) }

// String returns a form like "32" or "32x4", or "void".
func (s Shape) String() string {
	switch {
	case s == Shape{}:
		return "void"
	case s.lanes == 1:
		return strconv.Itoa(s.Bits())
	}
	return strconv.Itoa(s.Bits()) + "x" + strconv.Itoa(s.Lanes())
}

func (s Shape) valid() bool { return ClassAny.admits(s.bits) && s.lanes-1 < MaxLanes }

// mask has the bits of one lane set.
func (s Shape) mask() uint64 { return 1<<s.bits - 1 }
