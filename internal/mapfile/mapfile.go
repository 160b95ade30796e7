// Package mapfile gives the content of a file without reading what is not looked at.
package mapfile

import (
	"fmt"
	"io"
	"math"
	"os"

	"github.com/spv2nir/spv2nir/nir"
)

// mapFrom is the size below which reading is cheaper than mapping.
const mapFrom = 128 << 10

// A File is the read-only content of a file. If it is mapped, the file must not shrink meanwhile.
type File struct {
	Data   []byte
	mapped bool
}

// Open maps the file at path or, where that cannot be done, reads it. It refuses more than limit bytes.
func Open(path string, limit int64) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return File{}, err
	case !info.Mode().IsRegular() || info.Size() == 0:
		return Read(f, limit)
	case info.Size() > min(limit, math.MaxInt):
		return File{}, tooLarge(limit)
	case info.Size() >= mapFrom:
		if data, err := mmap(f, int(info.Size())); err == nil {
			return File{data, true}, nil
		}
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(f, data)
	return File{Data: data}, err
}

// Read reads r to its end. It refuses more than limit bytes.
func Read(r io.Reader, limit int64) (File, error) {
	data, err := io.ReadAll(io.LimitReader(r, min(limit, math.MaxInt64-1)+1))
	if int64(len(data)) > limit {
		return File{}, tooLarge(limit)
	}
	return File{Data: data}, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the file has more than %d bytes", nir.ErrLimit, limit)
}

// Close ends the life of f.Data.
func (f File) Close() {
	if f.mapped {
		munmap(f.Data)
	}
}
