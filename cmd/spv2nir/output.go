package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/google/renameio/v2/maybe"
)

// A checkedWriter keeps the first error, so that a full disk fails whichever command was printing.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (n int, _ error) {
	if w.err == nil {
		n, w.err = w.Writer.Write(p)
	}
	return n, w.err
}

// isClosedPipe reports whether the reader of our output has left, as head does.
func isClosedPipe(err error) bool {
	const windowsBrokenPipe, windowsNoData = 109, 232
	errno, _ := errors.AsType[syscall.Errno](err)
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errno == windowsBrokenPipe || errno == windowsNoData)
}

func report(stderr io.Writer, err error) {
	fmt.Fprintln(stderr, paint(stderr, red, "spv2nir:"), err)
}

// withoutPath drops the call and the path from the error of a file, for a message that has its own.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// writeFile gives the file at path all that write produces, or leaves it as it was.
func writeFile(path string, write func(io.Writer) error) error {
	var content bytes.Buffer
	err := write(&content)
	if err == nil {
		err = save(path, content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	return nil
}

// save replaces a file, but never a link to it, nor a device or a pipe.
func save(path string, content []byte) error {
	if old, err := os.Stat(path); err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, content, 0o666)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return maybe.WriteFile(path, content, 0o666)
}
