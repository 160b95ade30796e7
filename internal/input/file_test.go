package input

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOpen(t *testing.T) {
	for _, size := range []int{0, 5, 1<<17 + 5} {
		path, want := filepath.Join(t.TempDir(), "f"), bytes.Repeat([]byte{7}, size)
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
		f, err := Open(path, int64(size))
		if err != nil || !bytes.Equal(f.Data, want) {
			t.Errorf("a file of %d bytes gave %d, %v", size, len(f.Data), err)
		}
		f.Close()
		if _, err := Open(path, 4); errors.Is(err, ErrTooLarge) != (size > 4) {
			t.Errorf("a file of %d bytes under a limit of 4 gave %v", size, err)
		}
		if _, err := Read(bytes.NewReader(want), 4); errors.Is(err, ErrTooLarge) != (size > 4) {
			t.Errorf("a stream of %d bytes under a limit of 4 gave %v", size, err)
		}
	}
}
