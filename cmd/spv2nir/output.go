package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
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
func writeFile(path string, write func(io.Writer) error) (err error) {
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if old, statErr := os.Stat(path); statErr == nil && !old.Mode().IsRegular() {
		err = writeTo(path, os.O_WRONLY, write) // a device or a pipe, which must not be replaced
	} else {
		err = replace(target, old, write)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
	}
	return nil
}

func replace(path string, old fs.FileInfo, write func(io.Writer) error) error {
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".spv2nir-%x", rand.Uint64()))
	defer os.Remove(temporary)
	defer removeOnInterrupt(temporary)()
	err := writeTo(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, write)
	if err == nil && old != nil {
		err = os.Chmod(temporary, old.Mode().Perm())
	}
	if err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func writeTo(path string, flag int, write func(io.Writer) error) error {
	f, err := os.OpenFile(path, flag, 0o666)
	if err != nil {
		return err
	}
	return errors.Join(write(f), f.Close())
}

// removeOnInterrupt is the only handling of signals: elsewhere there is nothing to clean up, and
// Ctrl-C ends the process at once.
func removeOnInterrupt(path string) (stop func()) {
	const exitInterrupted = 130
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		if _, ok := <-signals; ok {
			os.Remove(path)
			os.Exit(exitInterrupted)
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
