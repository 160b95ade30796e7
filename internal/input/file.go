// Package input turns the files that users give into bytes, and bytes into text.
package input

import (
	"errors"
	"io"
	"math"
	"os"

	"github.com/edsrzf/mmap-go"
)

// ErrTooLarge is the error for a file that has more bytes than its caller allows.
var ErrTooLarge = errors.New("the file is too large")

// A File is the read-only content of a file. If it is mapped, the file must not shrink meanwhile.
type File struct {
	Data    []byte
	mapping mmap.MMap
}

// Open maps the file at path, so that what is not looked at is not read. What cannot be mapped,
// such as a pipe, is read. It refuses more than limit bytes.
func Open(path string, limit int64) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return File{}, err
	}
	if info.Mode().IsRegular() && info.Size() > min(limit, math.MaxInt) {
		return File{}, ErrTooLarge
	}
	mapping, err := mmap.MapRegion(f, int(info.Size()), mmap.RDONLY, 0, 0)
	if err != nil {
		return Read(f, limit)
	}
	return File{Data: mapping, mapping: mapping}, nil
}

// Read reads r to its end. It refuses more than limit bytes.
func Read(r io.Reader, limit int64) (File, error) {
	data, err := io.ReadAll(io.LimitReader(r, min(limit, math.MaxInt64-1)+1))
	if int64(len(data)) > limit {
		return File{}, ErrTooLarge
	}
	return File{Data: data}, err
}

// Close ends the life of f.Data.
func (f File) Close() {
	if f.mapping != nil {
		_ = f.mapping.Unmap() // which fails only for memory that is not mapped
	}
}
