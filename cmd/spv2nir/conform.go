package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/clc/conform"
)

type conformFlags struct {
	buildFlags
	conform.Options
	json, list  bool
	html, spirv string
}

func conformCommand() *cobra.Command {
	var flags conformFlags
	cmd := &cobra.Command{
		Use:   "conform [NAME...]",
		Short: "Test the lowering of OpenCL.std and the conversions against the specification",
		Long: `Conform builds a kernel for each overload of each OpenCL.std instruction and core conversion,
lowers it as a driver would, runs it and compares the results with an independent reference.
Bounds and edge cases are those of the OpenCL SPIR-V Environment specification, full profile.

A NAME is an instruction (fmod), an overload (fmod.float4) or a pattern ('*.double').
With --libclc, overloads that need libclc are skipped if there is none.`,
		Example: `  spv2nir conform
  spv2nir conform sin 'vstore*' --html report.html
  spv2nir conform --no-fma --flush-denormals --lowerings all
  spv2nir conform pow.double --full
  spv2nir conform --exhaustive sin --cost`,
		RunE: flags.run,
	}
	set := cmd.Flags()
	set.BoolVar(&flags.Full, "full", false, "add every half and 8-bit input, and a million for each scalar float and double overload")
	set.BoolVar(&flags.Exhaustive, "exhaustive", false, "try every float; 10^8 inputs for two operands, and 10^7 for double")
	set.IntVar(&flags.Stride, "stride", 1, "with --exhaustive, try only one input in `N`")
	set.BoolVar(&flags.Cost, "cost", false, "count the instructions that scalar overloads execute, beside libclc's")
	set.Uint64Var(&flags.Seed, "seed", 0, "choose other random inputs by this `NUMBER`")
	set.IntVar(&flags.PointerBits, "bits", 64, "test with pointers of `N` bits: 32 or 64")
	set.BoolVar(&flags.json, "json", false, "print JSON, with a result for each overload")
	set.StringVar(&flags.html, "html", "", "also write a page with the matrix and error plots to `FILE`")
	set.BoolVar(&flags.list, "list", false, "only print the names of the overloads")
	set.StringVar(&flags.spirv, "spirv", "", "only write the module that tests one overload to `FILE`")
	cmd.MarkFlagsMutuallyExclusive("list", "spirv", "json")
	cmd.MarkFlagsMutuallyExclusive("list", "spirv", "html")
	cmd.MarkFlagsMutuallyExclusive("full", "exhaustive")
	cmd.MarkFlagsMutuallyExclusive("list", "exhaustive")
	flags.addPipeline(cmd)
	flags.target.addFlags(cmd)
	return cmd
}

func (f *conformFlags) run(cmd *cobra.Command, names []string) (err error) {
	f.Compile, err = f.options()
	if err != nil {
		return err
	}
	if f.PointerBits != 32 && f.PointerBits != 64 {
		return usageError{fmt.Errorf("--bits is 32 or 64, not %d", f.PointerBits)}
	}
	switch {
	case f.Stride < 1 || f.Stride > 1<<30:
		return usageError{fmt.Errorf("--stride is from 1 to 2^30, not %d", f.Stride)}
	case f.Stride > 1 && !f.Exhaustive:
		return usageError{errors.New("--stride does nothing without --exhaustive")}
	}
	overloads, err := conform.Overloads(names...)
	switch {
	case err != nil:
		return usageError{err}
	case f.list:
		fmt.Fprintln(cmd.OutOrStdout(), strings.Join(overloads, "\n"))
		return nil
	case f.spirv != "":
		return f.writeModule(overloads)
	}
	if _, err := clc.Find(f.libclc, f.PointerBits); err != nil && !errors.Is(err, clc.ErrNotFound) {
		return err
	}
	progress := newProgress(cmd.ErrOrStderr(), len(overloads))
	f.Names = names
	if f.Exhaustive {
		f.PartDone = progress.show
	} else {
		f.Progress = func(r conform.Result) { progress.step(r.Instruction) }
	}
	report, err := conform.Run(cmd.Context(), f.Options)
	progress.clear()
	if err != nil {
		return err
	}
	report.Command = rerunCommand(cmd)
	return f.print(cmd.OutOrStdout(), report)
}

func (f *conformFlags) writeModule(overloads []string) error {
	if len(overloads) > 1 {
		return usageError{fmt.Errorf("--spirv takes one overload, such as %s, and not %d", overloads[0], len(overloads))}
	}
	module, err := conform.Module(overloads[0], f.PointerBits)
	if err != nil {
		return err
	}
	return writeFile(f.spirv, func(w io.Writer) error {
		_, err := w.Write(module)
		return err
	})
}

func (f *conformFlags) print(w io.Writer, report *conform.Report) (err error) {
	switch {
	case f.json:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	case f.Exhaustive || f.Cost:
		err = report.WriteMarkdown(w)
	default:
		err = report.WriteTable(w)
	}
	if err == nil && f.html != "" {
		err = writeFile(f.html, report.WriteHTML)
	}
	if err == nil && report.Failed > 0 {
		return errFailed
	}
	return err
}

// rerunCommand returns the command with those of its flags that can change a result.
func rerunCommand(cmd *cobra.Command) string {
	words := []string{cmd.CommandPath()}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		}
		switch {
		case slices.Contains([]string{"json", "html", "jobs"}, flag.Name):
		case flag.NoOptDefVal != "" && value == flag.NoOptDefVal:
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name+"="+shellWord(value))
		}
	})
	return strings.Join(words, " ")
}

// shellWord quotes s if a shell would not take it as it is.
func shellWord(s string) string {
	if !strings.ContainsAny(s, " \t\n'\"\\$`|&;<>()*?[]{}#~!") {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
