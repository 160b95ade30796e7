package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/cmd/spv2nir/internal/launch"
	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/internal/input"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
)

const stdinPath = "-"

// A source is a FILE of the command line, linked with those of --link.
type source struct {
	*spv2nir.Program
	path  string
	files []input.File
}

// nameOf returns what a message calls a FILE.
func nameOf(path string) string {
	if path == stdinPath {
		return "standard input"
	}
	return diag.Quote(path)
}

// inFile says which file an error is about.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*nir.TextError](err); ok { // which begins with a line and a column
		return fmt.Errorf("%s:%w", nameOf(path), err)
	}
	return fmt.Errorf("%s: %w", nameOf(path), err)
}

// readFile returns a FILE, or an error of the kind tooLarge if it has more than limit bytes.
func readFile(cmd *cobra.Command, path string, limit int64, tooLarge error) (file input.File, err error) {
	if path == stdinPath {
		file, err = input.Read(cmd.InOrStdin(), limit)
	} else {
		file, err = input.Open(path, limit)
	}
	if errors.Is(err, input.ErrTooLarge) {
		err = fmt.Errorf("%w: the file has more than %d bytes", tooLarge, limit)
	}
	return file, inFile(path, withoutPath(err))
}

func (f *buildFlags) open(cmd *cobra.Command, path string) (_ *source, err error) {
	in := &source{path: path}
	defer func() {
		if err != nil {
			in.close()
		}
	}()
	var programs []*spv2nir.Program
	for _, path := range append([]string{path}, f.links...) {
		file, err := readFile(cmd, path, f.limits.ModuleBytes, nir.LimitModuleBytes)
		if errors.Is(err, nir.ErrLimit) {
			return nil, fmt.Errorf("%w (ModuleBytes)", err)
		}
		if err != nil {
			return nil, err
		}
		in.files = append(in.files, file)
		p, err := spv2nir.Open(file.Data, f.limits)
		if err != nil {
			return nil, inFile(path, err)
		}
		programs = append(programs, p)
	}
	in.Program, err = spv2nir.Link(programs[0], programs[1:]...)
	return in, inFile(path, err)
}

func (in *source) close() {
	for _, file := range in.files {
		file.Close()
	}
}

// with opens a FILE for the length of one call, which gets o with the values of --spec.
func (f *buildFlags) with(cmd *cobra.Command, path string, o spv2nir.Options, use func(*source, spv2nir.Options) error) error {
	in, err := f.open(cmd, path)
	if err != nil {
		return err
	}
	defer in.close()
	o.Spec, err = in.parseSpec(f.spec)
	if err != nil {
		return inFile(path, err)
	}
	return use(in, o)
}

// parseSpec reads each ID=VALUE by the type of its constant, whose name may stand for the id.
func (in *source) parseSpec(pairs []string) (map[uint32]uint64, error) {
	if len(pairs) == 0 {
		return nil, nil
	}
	constants, err := in.SpecConstants()
	if err != nil {
		return nil, err
	}
	spec := map[uint32]uint64{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		c, err := findConstant(constants, key)
		if err == nil {
			spec[c.ID], err = launch.TypeOf(c.Type, "").Parse(value)
		}
		if err != nil {
			return nil, fmt.Errorf("--spec %s: %w", pair, err)
		}
	}
	return spec, nil
}

func findConstant(constants []vtn.SpecConstant, key string) (vtn.SpecConstant, error) {
	var keys []string
	for _, c := range constants {
		id := strconv.FormatUint(uint64(c.ID), 10)
		if key == id || key == c.Name {
			return c, nil
		}
		keys = append(keys, id, c.Name)
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	return vtn.SpecConstant{}, fmt.Errorf("there is no such specialization constant%s", diag.Hint(key, keys))
}
