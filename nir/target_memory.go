package nir

import (
	"fmt"
	"math/bits"
)

// MemoryLimits says which accesses a target has in each kind of memory. The zero value takes any.
type MemoryLimits struct {
	// Global also serves every space whose address format is flat.
	Global, Constant, Shared, Scratch AccessLimits
	// Buffer serves Vulkan's uniform and storage buffers, and Input kernel arguments and push constants.
	Buffer, Input AccessLimits
}

// AccessLimits describes the loads and stores of one kind of memory. A field that is 0 sets no limit.
type AccessLimits struct {
	// MaxBytes is the widest access, a power of two. Without it, none is made wider than 16 bytes.
	MaxBytes uint8
	// Align is the alignment that suffices for every access, a power of two. A smaller access needs
	// its own size, rounded up to a power of two. The blocks of local memory, private memory and
	// arguments must start at a multiple of it.
	Align uint8
	// PowerOfTwo forbids other sizes, such as the 12 bytes of three words.
	PowerOfTwo bool
	// Words forbids lanes of 8 and 16 bits. Such an access touches the aligned 32 bits around it,
	// so each buffer must be aligned and padded to four bytes.
	Words bool

	// MinOffset and MaxOffset are the range of [Value.Offset], unless both are 0.
	MinOffset, MaxOffset int32
	// NoOffset says that accesses carry none.
	NoOffset bool
	// NoWrap says that the device does not let the sum of an address and an offset wrap around.
	NoWrap bool
}

// Of returns the limits for a load, store or atomic on explicit addresses.
func (m *MemoryLimits) Of(op Op) *AccessLimits {
	switch spaces := ops[op].spaces; {
	case spaces == ModeConstant:
		return &m.Constant
	case spaces == ModeShared:
		return &m.Shared
	case spaces&PerItemModes != 0:
		return &m.Scratch
	case spaces&(ModeUBO|ModeSSBO|ModeUniform) != 0:
		return &m.Buffer
	case spaces&(ModeKernelInput|ModePushConst) != 0:
		return &m.Input
	}
	return &m.Global
}

// Validate reports limits that contradict each other or that no device can have.
func (l *AccessLimits) Validate() error {
	switch {
	case bits.OnesCount8(l.MaxBytes) > 1:
		return fmt.Errorf("%w: the widest access has %d bytes, which is no power of two", ErrInvalid, l.MaxBytes)
	case l.Words && (l.MaxBytes == 1 || l.MaxBytes == 2):
		return fmt.Errorf("%w: all accesses are words, but the widest has %d bytes", ErrInvalid, l.MaxBytes)
	case bits.OnesCount8(l.Align) > 1:
		return fmt.Errorf("%w: the alignment of accesses is %d, which is no power of two", ErrInvalid, l.Align)
	case l.MinOffset > 0 || l.MaxOffset < 0:
		return fmt.Errorf("%w: the offsets from %d to %d do not include 0", ErrInvalid, l.MinOffset, l.MaxOffset)
	}
	return nil
}

// Takes reports whether the target can load and store a shape at a multiple of align.
func (l *AccessLimits) Takes(shape Shape, align int) bool {
	size := int(shape.Bytes())
	rounded := 1 << bits.Len(uint(size-1))
	switch {
	case l.Words && shape.Bits() < 32:
		return false
	case l.MaxBytes != 0 && size > int(l.MaxBytes):
		return false
	case l.PowerOfTwo && size != rounded:
		return false
	}
	return align >= min(rounded, int(l.Align))
}

// TakesOffset reports whether an access can carry that many bytes as its [Value.Offset].
func (l *AccessLimits) TakesOffset(offset int64) bool {
	switch {
	case l.NoOffset:
		return offset == 0
	case l.MinOffset == 0 && l.MaxOffset == 0:
		return offset == int64(int32(offset))
	}
	return int64(l.MinOffset) <= offset && offset <= int64(l.MaxOffset)
}
