package nirtest

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// Frame makes a file of binary IR around a payload, as docs/formats.md says.
func Frame(version uint32, payload []byte) []byte {
	data := binary.LittleEndian.AppendUint32([]byte("\x89NIR\r\n\x1a\n"), version)
	data = binary.LittleEndian.AppendUint64(data, uint64(24+len(payload)))
	data = append(data, payload...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Payload returns a copy of what lies between the header and the checksum of binary IR.
func Payload(file []byte) []byte { return slices.Clone(file[20 : len(file)-4]) }
