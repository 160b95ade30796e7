package main

import (
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/cmd/spv2nir/internal/launch"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

type runFlags struct {
	buildFlags
	file        string
	quick       launch.Launch
	asJSON      bool
	noLower     bool
	robust      bool
	execLimits  exec.Limits
	printfBytes int64
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run FILE",
		Short: "Lower a kernel and execute it on the CPU",
		Long: `Lower a kernel and execute it on the CPU, then print its printf output and its buffers.

The arguments come from a launch file, or from one --arg for each, in order:

  2.5  1,2,3   the components of a value or a buffer
  zeros=N      N zeroed elements
  range=N      N elements, whose components count up from 0
  hex=0100     bytes, as they lie in memory
  file=PATH    the bytes of a file
  local=BYTES  local memory
  null         a null pointer
  queue        the device's queue

Numbers have the type of the kernel's parameter, or one put first, as in uint:1,2.
Without libclc, the executor computes the math functions itself.`,
		Example: `  spv2nir run saxpy.spv --global 4 --arg 2.5 --arg 1,2,3,4 --arg zeros=4
  spv2nir run saxpy.spv --launch saxpy.json --json
  spv2nir run saxpy.spv --launch saxpy.json --passes structurize,explicit-io,scalarize`,
		Args: oneFile,
		RunE: f.run,
	}
	set := cmd.Flags()
	set.StringVar(&f.file, "launch", "", "take the launches from this JSON `FILE`")
	set.BoolVar(&f.asJSON, "json", false, "print the results as JSON")
	set.BoolVar(&f.noLower, "no-lower", false, "run the IR as it is translated and linked")
	set.BoolVar(&f.robust, "robust", false, "outside a buffer, read zeros and drop writes, as a robust device does; the default is an error")
	set.StringArrayVar(&f.quick.Words, "arg", nil, "the kernel's next argument, a `VALUE` as above")
	set.Var((*dimensionsValue)(&f.quick.Global), "global", "the number of work-items (default 1)")
	set.Var((*dimensionsValue)(&f.quick.Local), "local", "the size of a work-group (default the kernel's, else one that fits)")
	set.Var((*dimensionsValue)(&f.quick.Offset), "offset", "the id of the first work-item")
	set.IntVar(&f.quick.SubgroupSize, "subgroup-size", 0, "put `N` work-items in a sub-group (default the kernel's, else 8)")
	f.addAll(cmd, true)
	f.execLimits = f.execLimits.OrDefault()
	addUnder(cmd, limitFlags, func(set *pflag.FlagSet) {
		set.Var((*amountValue)(&f.execLimits.Steps), "max-steps", "the steps of one work-group")
		set.Var((*amountValue)(&f.execLimits.Memory), "max-memory", "the bytes of the executor, and again of the arguments")
		set.Var((*amountValue)(&f.execLimits.WorkItems), "max-work-items", "the size of the range")
		set.Var((*amountValue)(&f.printfBytes), "max-printf-bytes", "the size of the printf buffer (default 1M)")
	})
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	o, err := f.options()
	if err == nil {
		err = f.checkUsage(cmd.Flags(), args[0])
	}
	if err != nil {
		return err
	}
	o.NoLower = o.NoLower || f.noLower
	return f.with(cmd, args[0], o, func(in *source, o spv2nir.Options) error {
		launches, err := f.launches(cmd)
		if err != nil {
			return err
		}
		return f.runAll(cmd, launches, &launch.Runner{
			Program: in.Program, Options: o, Kernel: f.entry, Robust: f.robust,
			Limits: f.execLimits, PrintfBytes: int(min(f.printfBytes, math.MaxInt32)),
		})
	})
}

func (f *runFlags) checkUsage(set *pflag.FlagSet, module string) error {
	for _, name := range [...]string{"arg", "global", "local", "offset", "subgroup-size"} {
		if f.file != "" && set.Changed(name) {
			return usageError{fmt.Errorf("--%s does not go with --launch, whose file says it", name)}
		}
	}
	switch {
	case f.file == stdinPath && module == stdinPath:
		return usageError{errors.New("the module and the launch file cannot both be standard input")}
	case f.noLower && f.preset != "":
		return usageError{errors.New("--preset does not go with --no-lower")}
	case f.noLower && *f.lower && set.Changed("lower"):
		return usageError{errors.New("--lower does not go with --no-lower")}
	}
	return nil
}

func (f *runFlags) launches(cmd *cobra.Command) ([]launch.Launch, error) {
	if f.file == "" {
		return []launch.Launch{f.quick}, nil
	}
	file, err := readFile(cmd, f.file, launch.MaxFileBytes, nir.ErrLimit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return launch.Parse(file.Data, nameOf(f.file))
}

func (f *runFlags) runAll(cmd *cobra.Command, launches []launch.Launch, r *launch.Runner) (failed error) {
	out, stderr := launch.NewPrinter(cmd.OutOrStdout(), len(launches), f.asJSON), cmd.ErrOrStderr()
	for i := range launches {
		noted := r.UsedOwnMath
		result := r.Run(cmd.Context(), &launches[i])
		launches[i] = launch.Launch{} // frees its contents
		if r.UsedOwnMath && !noted {
			fmt.Fprintln(stderr, "spv2nir: libclc is missing or lacks a function, so the built-in math library stands in for it")
		}
		if err := out.Print(result); err != nil {
			return err
		}
		if result.Err != nil {
			failed = errFailed
			if len(launches) > 1 {
				result.Err = fmt.Errorf("launch %d: %w", i+1, result.Err)
			}
			report(stderr, advise(cmd, result.Err))
		}
	}
	return errors.Join(out.Close(), failed)
}
