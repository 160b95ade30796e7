package printf

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

// NewBuffer returns an empty buffer of size bytes, at least 4, as a device should first see it.
func NewBuffer(size int) []byte {
	buffer := make([]byte, max(size, wordSize))
	binary.LittleEndian.PutUint32(buffer, wordSize)
	return buffer
}

// Decode writes the text of the records in a device's buffer. The table is the shader's.
//
// It prints as glibc does where C leaves a choice, and a pointer as "0x" and hexadecimal digits.
// A conversion that has no argument is printed as it stands. A damaged record, an argument whose
// size does not suit its conversion, and a width or precision above 65536 are errors; the text
// before them has been written. Decode holds little text at a time and stops at w's first error,
// which is how a caller bounds the output.
func Decode(w io.Writer, buffer []byte, table []*Info) error {
	if len(buffer) < wordSize {
		return errors.New("printf buffer: too short to hold its count")
	}
	used := uint64(binary.LittleEndian.Uint32(buffer))
	if used < wordSize || used > uint64(len(buffer)) {
		return fmt.Errorf("printf buffer: it counts %d bytes in use, and has %d", used, len(buffer))
	}
	d := decoder{out: bufio.NewWriter(w), table: table}
	for rest := buffer[wordSize:used]; len(rest) > 0 && d.err == nil; {
		size, err := d.record(rest)
		if err != nil {
			d.out.Flush()
			return fmt.Errorf("printf buffer, byte %d: %w", int(used)-len(rest), err)
		}
		rest = rest[size:]
	}
	return d.out.Flush()
}

type decoder struct {
	out   *bufio.Writer
	err   error // of out
	table []*Info
	args  [][]byte // of the record at hand
}

// record prints the record that data begins with, and returns its size.
func (d *decoder) record(data []byte) (int, error) {
	if len(data) < wordSize {
		return 0, errCutOff
	}
	position := uint64(binary.LittleEndian.Uint32(data))
	if position == 0 || position > uint64(len(d.table)) || d.table[position-1] == nil {
		return 0, fmt.Errorf("the record names format %d, of %d", position, len(d.table))
	}
	info, end := d.table[position-1], wordSize
	d.args = d.args[:0]
	for _, size := range info.ArgSizes {
		if size == Copied {
			if len(data)-end < wordSize {
				return 0, errCutOff
			}
			size = int(int32(binary.LittleEndian.Uint32(data[end:])))
			end += wordSize
		}
		if size < 0 || size > len(data)-end || padded(size) > len(data)-end {
			return 0, errCutOff
		}
		d.args = append(d.args, data[end:end+size])
		end += padded(size)
	}
	return end, d.print(info)
}

// print writes a format with the arguments in d.args.
func (d *decoder) print(info *Info) error {
	format := info.Format()
	printed, arg := 0, 0
	for c := range Conversions(format) {
		if arg == len(d.args) || d.err != nil {
			break
		}
		d.literal(format[printed:c.Start])
		text, err := c.appendArg(d.out.AvailableBuffer(), d.args[arg], info.ArgSizes[arg] == Copied, info)
		if err != nil {
			return fmt.Errorf("%.40q: %w", format[c.Start:c.End], err)
		}
		_, d.err = d.out.Write(text)
		printed = c.End
		arg++
	}
	d.literal(format[printed:])
	return nil
}

var errCutOff = errors.New("the record is cut off")

func (d *decoder) literal(text string) {
	_, d.err = d.out.WriteString(strings.ReplaceAll(text, "%%", "%"))
}

func (c *Conversion) appendArg(out, arg []byte, copied bool, info *Info) ([]byte, error) {
	if max(c.width, c.precision) > maxField {
		return nil, fmt.Errorf("the width or precision is above %d", maxField)
	}
	if copied && c.Verb == 's' {
		return c.appendField(out, c.text(arg)), nil
	}
	size, ok := c.laneSize(len(arg))
	if !ok || copied {
		return nil, fmt.Errorf("it cannot print an argument of %d bytes", len(arg))
	}
	for i := range c.Lanes {
		var lane [8]byte
		copy(lane[:], arg[i*size:][:size])
		f, err := c.convert(binary.LittleEndian.Uint64(lane[:]), size, info)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			out = append(out, ',')
		}
		out = c.appendField(out, f)
	}
	return out, nil
}

func (c *Conversion) isFloat() bool { return strings.IndexByte("fFeEgGaA", c.Verb) >= 0 }

// laneSize returns the bytes of each lane of an argument. A scalar has its own size, whatever
// promotions it went through. A vector has the size that the length modifier states.
func (c *Conversion) laneSize(argSize int) (size int, ok bool) {
	room := 1 << bits.Len(uint(c.Lanes-1))
	size = argSize / room
	if c.Lanes > 1 && c.size != 0 {
		size = c.size
	}
	whole := size == 1 && !c.isFloat() || size == 2 || size == 4 || size == 8
	return size, whole && (size*room == argSize || padded(size*room) == argSize)
}

func (c *Conversion) convert(lane uint64, size int, info *Info) (field, error) {
	switch {
	case c.isFloat():
		return c.float(numeric.FloatFromBits(lane, 8*size)), nil
	case c.Verb == 'c':
		return field{text: []byte{byte(lane)}}, nil
	case c.Verb == 'p':
		return field{prefix: "0x", text: strconv.AppendUint(nil, lane, 16)}, nil
	case c.Verb != 's':
		return c.integer(lane, c.integerSize(size)), nil
	case lane >= uint64(len(info.Strings)):
		return field{}, fmt.Errorf("offset %d lies outside the call's strings", lane)
	}
	return c.text([]byte(info.stringAt(int(lane)))), nil
}

// text returns as much of a string as the precision allows.
func (c *Conversion) text(s []byte) field {
	if c.precision >= 0 {
		s = s[:min(len(s), c.precision)]
	}
	return field{text: s}
}

// integerSize returns how many of a lane's bytes count: a scalar without a modifier is an int.
func (c *Conversion) integerSize(laneSize int) int {
	if c.Lanes > 1 {
		return laneSize
	}
	return min(laneSize, cmp.Or(c.size, 4))
}
