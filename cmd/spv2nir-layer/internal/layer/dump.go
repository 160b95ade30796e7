package layer

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// nameOf names a dump after its content, so that processes and threads can share a folder.
func (l *Layer) nameOf(content []byte) string {
	if content == nil || l.settings.DumpDir == "" {
		return "linked"
	}
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:6])
}

// dump keeps a file, if the user has asked for that. A failure is reported, and changes no result.
func (l *Layer) dump(name string, content []byte) {
	if l.settings.DumpDir == "" || len(content) == 0 {
		return
	}
	if err := writeWhole(l.settings.DumpDir, name, content); err != nil {
		fmt.Fprintln(os.Stderr, "spv2nir: SPV2NIR_LAYER_DUMP:", err)
	}
}

func writeWhole(dir, name string, content []byte) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".partial")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(dir, name))
}
