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
	"github.com/spv2nir/spv2nir/internal/mapfile"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn"
)

const stdinPath = "-"

// An input is a FILE of the command line, linked with those of --link.
type input struct {
	*spv2nir.Program
	path  string
	files []mapfile.File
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

func readFile(cmd *cobra.Command, path string, limit int64) (file mapfile.File, err error) {
	if path == stdinPath {
		file, err = mapfile.Read(cmd.InOrStdin(), limit)
	} else {
		file, err = mapfile.Open(path, limit)
	}
	return file, inFile(path, withoutPath(err))
}

func (f *buildFlags) open(cmd *cobra.Command, path string) (_ *input, err error) {
	in := &input{path: path}
	defer func() {
		if err != nil {
			in.close()
		}
	}()
	var programs []*spv2nir.Program
	for _, path := range append([]string{path}, f.links...) {
		file, err := readFile(cmd, path, f.limits.ModuleBytes)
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

func (in *input) close() {
	for _, file := range in.files {
		file.Close()
	}
}

// with opens a FILE for the length of one call, which gets o with the values of --spec.
func (f *buildFlags) with(cmd *cobra.Command, path string, o spv2nir.Options, use func(*input, spv2nir.Options) error) error {
	in, err := f.open(cmd, path)
	if err != nil {
		return err
	}
	defer in.close()
	if o.Spec, err = in.parseSpec(f.spec); err != nil {
		return inFile(path, err)
	}
	return use(in, o)
}

// parseSpec reads each ID=VALUE by the type of its constant, whose name may stand for the id.
func (in *input) parseSpec(pairs []string) (map[uint32]uint64, error) {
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
