package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/cmd/spv2nir/internal/info"
)

func infoCommand() *cobra.Command {
	var f buildFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "info FILE",
		Short: "Describe a module's kernels, as a driver sees them",
		Long: `Describe a module: its entry points and their arguments, specialization constants,
program-scope variables, printf table, imports and capabilities.

With --lower the memory sizes, features and imports are those of the optimized kernels.`,
		Example: `  spv2nir info kernel.spv
  spv2nir info kernel.spv --entry saxpy --lower --json`,
		Args: oneFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			o, err := f.options()
			if err != nil {
				return err
			}
			return f.with(cmd, args[0], o, func(in *source, o spv2nir.Options) error {
				report, err := info.Of(cmd.Context(), in.Program, f.entry, o)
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
	f.addAll(cmd, false)
	return cmd
}
