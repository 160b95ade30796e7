package conform

import (
	"bytes"
	"encoding/binary"
)

// unwritten fills buffers before a launch, so that a result that is never stored is seen.
const unwritten = 0xa5

// newLaunch lays out a sample for a kernel. The last work-group is filled up with the first trials again.
func newLaunch(o overload, columns []column, s *sample) Launch {
	perGroup := groupSize * o.trialsPerItem()
	l := Launch{Items: (s.size + perGroup - 1) / perGroup * groupSize, GroupSize: groupSize}
	for i, c := range columns {
		buffer := bytes.Repeat([]byte{unwritten}, l.Items*c.size())
		if i < len(o.operands) {
			pack(buffer, c, s.in[i][:s.size*o.operands[i].lanes])
		}
		l.Buffers = append(l.Buffers, buffer)
	}
	return l
}

func pack(buffer []byte, c column, lanes []uint64) {
	size, stride := c.elementSize(), c.size()
	next := 0
	for ; len(buffer) > 0; buffer = buffer[stride:] {
		for i := range c.lanes {
			putLane(buffer[i*size:], size, lanes[next])
			next++
			if next == len(lanes) {
				next = 0
			}
		}
	}
}

// unpack appends the lanes in a buffer, without their padding.
func unpack(lanes []uint64, c column, buffer []byte) []uint64 {
	size, stride := c.elementSize(), c.size()
	for ; len(buffer) > 0; buffer = buffer[stride:] {
		for i := range c.lanes {
			lanes = append(lanes, lane(buffer[i*size:], size))
		}
	}
	return lanes
}

func putLane(b []byte, size int, x uint64) {
	switch size {
	case 1:
		b[0] = byte(x)
	case 2:
		binary.LittleEndian.PutUint16(b, uint16(x))
	case 4:
		binary.LittleEndian.PutUint32(b, uint32(x))
	default:
		binary.LittleEndian.PutUint64(b, x)
	}
}

func lane(b []byte, size int) uint64 {
	switch size {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(binary.LittleEndian.Uint16(b))
	case 4:
		return uint64(binary.LittleEndian.Uint32(b))
	}
	return binary.LittleEndian.Uint64(b)
}
