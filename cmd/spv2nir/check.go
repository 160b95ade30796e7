package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/spv2nir/spv2nir"
)

type checkFlags struct {
	buildFlags
	noValidate bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check FILE|DIR...",
		Short: "Translate every function and validate the IR",
		Long: `Translate every function of each module and validate the IR.

A folder means every *.spv below it. Each file that fails gets one line, and the last line counts
the files.`,
		Example: `  spv2nir check kernel.spv
  spv2nir check build/ --lower --lacks fp64,images
  spv2nir check /usr/lib/clc --passes structurize,dce`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("check needs a FILE or a folder, or - for standard input")
			}
			return nil
		},
		RunE: f.run,
	}
	cmd.Flags().BoolVar(&f.noValidate, "no-validate", false, "only translate; do not validate the IR")
	f.addAll(cmd, false)
	return cmd
}

// A checkItem is a file to check or, with err set from the start, a folder that gave none.
type checkItem struct {
	path string
	err  error
	done chan struct{}
}

func (f *checkFlags) run(cmd *cobra.Command, args []string) error {
	o, err := f.options()
	if err != nil {
		return err
	}
	var items []checkItem
	for _, path := range args {
		items = append(items, modulesAt(path)...)
	}
	wait := f.start(cmd, items, o)
	out := cmd.OutOrStdout()
	progress := newProgress(cmd.ErrOrStderr(), len(items))
	failed := 0
	for i := range items {
		wait(&items[i])
		if err := items[i].err; err != nil {
			failed++
			progress.clear()
			if _, err := fmt.Fprintln(out, paint(out, red, "FAIL"), oneLine(advise(cmd, err).Error())); err != nil {
				return err
			}
		}
		progress.step(items[i].path)
	}
	progress.clear()
	summary := fmt.Sprintf("%d passed, %d failed", len(items)-failed, failed)
	if failed > 0 {
		fmt.Fprintln(out, paint(out, red, summary))
		return errFailed
	}
	fmt.Fprintln(out, paint(out, green, summary))
	return nil
}

// start shares the workers out among the files. It returns a function that waits for one's result.
func (f *checkFlags) start(cmd *cobra.Command, items []checkItem, o spv2nir.Options) (wait func(*checkItem)) {
	check := func(item *checkItem) {
		if item.err == nil {
			item.err = f.checkFile(cmd, item.path, o)
		}
	}
	jobs := cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))
	workers := min(jobs, len(items))
	if workers == 1 {
		return check
	}
	o.Jobs = jobs / workers
	for i := range items {
		items[i].done = make(chan struct{})
	}
	var taken atomic.Int64
	for range workers {
		go func() {
			for i := taken.Add(1) - 1; i < int64(len(items)); i = taken.Add(1) - 1 {
				check(&items[i])
				close(items[i].done)
			}
		}()
	}
	return func(item *checkItem) { <-item.done }
}

func (f *checkFlags) checkFile(cmd *cobra.Command, path string, o spv2nir.Options) error {
	return f.with(cmd, path, o, func(in *source, o spv2nir.Options) error {
		s, err := in.Build(cmd.Context(), f.entry, o)
		if err == nil && !f.noValidate {
			err = s.Validate()
		}
		return inFile(path, err)
	})
}

// modulesAt returns the *.spv files below a folder in order, or anything else as it is.
func modulesAt(root string) (items []checkItem) {
	if info, err := os.Stat(root); root == stdinPath || err != nil || !info.IsDir() {
		return []checkItem{{path: root}}
	}
	// With the separator, a link to a folder is followed.
	err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".spv") {
			items = append(items, checkItem{path: path, err: inFile(path, withoutPath(err))})
		}
		return nil
	})
	if len(items) == 0 {
		return []checkItem{{path: root, err: inFile(root, cmp.Or(err, errors.New("the folder holds no *.spv file")))}}
	}
	return items
}

// oneLine joins the lines of a message.
func oneLine(message string) string {
	lines := strings.Split(strings.TrimSpace(message), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, "; ")
}
