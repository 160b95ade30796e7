package main

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/cmd/spv2nir/internal/info"
)

func infoCommand() *cobra.Command {
	var f buildFlags
	var asJSON bool
	var extras info.Extras
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Describe a module's kernels, as a driver sees them",
		Long: `Describe a module: its entry points and their arguments, specialization constants,
program-scope variables, printf table, imports and capabilities.

With --lower the memory sizes, features and imports are those of the optimized kernels.
--stats measures the code as the other flags leave it.`,
		Example: `  spv2nir info kernel.spv
  spv2nir info kernel.spv --entry saxpy --lower --json
  spv2nir info kernel.spv --preset gpu --stats
  spv2nir info kernel.spv --target device.json --contract`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			if extras.Contract {
				f.preset = cmp.Or(f.preset, "gpu")
			}
			o, err := f.options()
			if err != nil {
				return err
			}
			return f.with(cmd, args[0], o, func(in *source, o spv2nir.Options) error {
				report, err := info.Of(cmd.Context(), in.Program, f.entry, o, extras)
				switch {
				case err != nil:
					return inFile(in.path, err)
				case !asJSON:
					return report.WriteText(cmd.OutOrStdout())
				}
				out := json.NewEncoder(cmd.OutOrStdout())
				out.SetIndent("", "  ")
				return out.Encode(report)
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&extras.Stats, "stats", false, "add each kernel's instructions by class, loops, memory and peak register pressure")
	cmd.Flags().BoolVar(&extras.Contract, "contract", false, "add the ops and sizes that can reach the target's back end; implies --preset gpu")
	f.addAll(cmd, false)
	return cmd
}
