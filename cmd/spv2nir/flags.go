package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/setting"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// buildFlags are the flags that the commands share. Each adds the groups that make sense for it.
type buildFlags struct {
	entry string
	spec  []string
	links []string

	lower        *bool // nil if the command always lowers
	keepBuiltins bool
	relaxedMath  bool
	validateEach bool
	preset       string
	passes       []string
	libclc       string
	jobs         int

	times  passTimes
	target targetSource
	limits nir.Limits
}

// addAll adds what a command needs that compiles the user's modules.
func (f *buildFlags) addAll(cmd *cobra.Command, lowerByDefault bool) {
	set := cmd.Flags()
	set.StringVar(&f.entry, "entry", "", "take only the entry point of this `NAME`, and what it reaches")
	set.StringArrayVar(&f.spec, "spec", nil, "set a specialization constant, as `ID=VALUE`; may be repeated")
	set.StringArrayVar(&f.links, "link", nil, "link with the module in this `FILE`; may be repeated")
	f.lower = set.Bool("lower", lowerByDefault, "run the driver pipeline: link the math library, inline, promote to SSA, optimize")
	set.BoolVar(&f.validateEach, "validate-each", false, "validate the IR after each pass")
	if !lowerByDefault {
		set.BoolVar(&f.keepBuiltins, "keep-builtins", false, "leave a call as it is if there is no math library or it lacks the function")
	}
	complete(cmd, "entry", f.completeKernels)
	f.addPipeline(cmd)
	f.times.addFlag(cmd)
	f.target.addFlags(cmd)
	f.addLimits(cmd)
}

func (f *buildFlags) addPipeline(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringVar(&f.preset, "preset", "", "lower, optimize and shape for the kind of back end of this `NAME`: "+strings.Join(presetNames(), ", "))
	set.StringSliceVar(&f.passes, "passes", nil, "run the passes `A,B`, after lowering if that is done: "+strings.Join(pass.Names(), ", "))
	set.StringVar(&f.libclc, "libclc", "", "take math from libclc's file or folder at `PATH`, or: system, none, builtin (default SPV2NIR_LIBCLC, then builtin)")
	set.BoolVar(&f.relaxedMath, "fast-relaxed-math", false, "allow what OpenCL's -cl-fast-relaxed-math allows")
	set.IntVar(&f.jobs, "jobs", 0, "use `N` workers (default all cores)")
	complete(cmd, "preset", completeList(presetNames))
	complete(cmd, "passes", completeList(pass.Names))
}

func presetNames() (names []string) {
	for _, p := range pass.Presets() {
		names = append(names, p.Name)
	}
	return names
}

func (f *buildFlags) addLimits(cmd *cobra.Command) {
	f.limits = f.limits.OrDefault()
	l := &f.limits
	addUnder(cmd, limitFlags, func(set *pflag.FlagSet) {
		set.Var((*amountValue)(&l.ModuleBytes), "max-module-bytes", "the size of one input file")
		set.Var((*amountValue)(&l.IDBound), "max-id-bound", "the id bound of a SPIR-V module")
		set.Var((*amountValue)(&l.Nesting), "max-nesting", "the depth of a type or a constant")
		set.Var((*amountValue)(&l.VariableBytes), "max-variable-bytes", "the size of one variable")
		set.Var((*amountValue)(&l.ConstantBytes), "max-constant-bytes", "the initializers of one module")
		set.Var((*amountValue)(&l.Instructions), "max-instructions", "the growth by inlining and lowering")
	})
}

// options returns what the flags say, but for spec constants, which depend on the program.
func (f *buildFlags) options() (spv2nir.Options, error) {
	o := spv2nir.Options{
		KeepBuiltins: f.keepBuiltins, RelaxedMath: f.relaxedMath,
		NoLower: f.lower != nil && !*f.lower && f.preset == "", Validate: f.validateEach, Jobs: f.jobs,
	}
	if f.libclc != "" {
		o.Libclc = &spv2nir.Libclc{Path: f.libclc}
	}
	if f.times.isWanted {
		o.Timed = f.times.add
	}
	if f.jobs < 0 {
		return o, usageError{errors.New("--jobs cannot be negative")}
	}
	if f.preset != "" {
		i, err := setting.Choose("preset", f.preset, presetNames())
		if err != nil {
			return o, usageError{err}
		}
		o.Preset = presetNames()[i]
	}
	names := pass.Names()
	for _, name := range f.passes {
		i, err := setting.Choose("pass", name, names)
		if err != nil {
			return o, usageError{err}
		}
		o.Passes = append(o.Passes, names[i])
	}
	if err := f.target.checkHeeded(o); err != nil {
		return o, usageError{err}
	}
	for _, pair := range f.spec {
		if id, value, _ := strings.Cut(pair, "="); id == "" || value == "" {
			return o, usageError{fmt.Errorf("--spec takes ID=VALUE, not %q", pair)}
		}
	}
	var err error
	o.Target, err = f.target.read()
	return o, err
}
