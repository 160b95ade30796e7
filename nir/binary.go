package nir

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// The frame of the binary form, which docs/formats.md describes: the magic, the version, the
// file's length, the payload, and a checksum of all that.
const (
	binaryMagic   = "\x89NIR\r\n\x1a\n"
	binaryVersion = 2
	hintsVersion  = 2 // the first in which a block has attributes

	versionAt    = len(binaryMagic)
	lengthAt     = versionAt + 4
	payloadAt    = lengthAt + 8
	checksumSize = 4
)

// The tags of types in the payload. Unlike the kinds they never change.
const (
	tagBool = iota
	tagInt
	tagFloat
	tagPointer
	tagOpaque
	tagVector
	tagArray
	tagStruct
)

// treeTags has the steps of a tree in the order of their tags. Greater tags are blocks.
var treeTags = [...]StepKind{StepIf, StepElse, StepEndIf, StepLoop, StepEndLoop}

// inForm reports whether an index is stored with the form that similar instructions share.
func (k indexKind) inForm() bool {
	return k != holdsVar && k != holdsFunc && k != holdsString && k != holdsPrintf
}

// MarshalBinary returns the binary form of a valid shader, for [ParseBinary]. Equal shaders give equal bytes.
func (s *Shader) MarshalBinary() ([]byte, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	data := binary.LittleEndian.AppendUint32([]byte(binaryMagic), binaryVersion)
	data = appendPayload(binary.LittleEndian.AppendUint64(data, 0), s)
	binary.LittleEndian.PutUint64(data[lengthAt:], uint64(len(data)+checksumSize))
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// IsBinary reports whether data begins as the binary form does.
func IsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte(binaryMagic[:4])) }

// ParseBinary reads what [Shader.MarshalBinary] wrote, in this release or an earlier one. A shader
// that it returns is valid and keeps no reference to data. The error wraps [ErrInvalid] for a
// damaged file, [ErrUnsupported] for one that needs a newer release, or [ErrLimit].
func ParseBinary(data []byte, limits Limits) (*Shader, error) {
	d := decoder{budget: budget{Limits: limits.OrDefault()}}
	if err := d.budget.input(data); err != nil {
		return nil, fmt.Errorf("binary IR is %w: %w", ErrLimit, err)
	}
	if err := checkFrame(data); err != nil {
		return nil, err
	}
	d.version = binary.LittleEndian.Uint32(data[versionAt:])
	d.data = data[:len(data)-checksumSize]
	d.at = payloadAt
	s := d.payload()
	if d.err != nil {
		return nil, d.err
	}
	if err := s.Validate(); err != nil {
		return nil, fmt.Errorf("the binary file holds %w", err)
	}
	return s, nil
}

func checkFrame(data []byte) error {
	switch {
	case !IsBinary(data):
		return fmt.Errorf("%w binary IR: the file does not begin with the magic bytes", ErrInvalid)
	case len(data) < payloadAt+checksumSize:
		return fmt.Errorf("%w binary IR: the file is cut off after %d bytes", ErrInvalid, len(data))
	case string(data[:versionAt]) != binaryMagic:
		return fmt.Errorf("%w binary IR: the magic bytes are damaged, as by a copy that changes line ends", ErrInvalid)
	}
	version, length := binary.LittleEndian.Uint32(data[versionAt:]), binary.LittleEndian.Uint64(data[lengthAt:])
	end := len(data) - checksumSize
	switch {
	case version < 1 || version > binaryVersion:
		return fmt.Errorf("%w binary IR: the file has version %d, and this release reads up to %d", ErrUnsupported, version, binaryVersion)
	case length != uint64(len(data)):
		return fmt.Errorf("%w binary IR: the file has %d bytes, but was written with %d", ErrInvalid, len(data), length)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return fmt.Errorf("%w binary IR: the checksum does not match, so the file is damaged", ErrInvalid)
	}
	return nil
}
