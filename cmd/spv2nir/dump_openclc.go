package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/backend/openclc"
)

func (f *dumpFlags) writeOpenCLC(cmd *cobra.Command, in *source, o spv2nir.Options) error {
	options := openclc.Options{Device: openclc.DeviceFor(o.Target), Limits: f.limits, Jobs: o.Jobs, UniformGroups: openclc.HasUniformGroups(in.Program)}
	// The back end itself lowers or refuses what the device lacks, and every driver has fma.
	o.Target.Lacks = 0
	o.Target.NoFMA = false
	o.Target.Math |= openclc.BuildOptions().Target.Math
	o.OnlyReached = true
	s, err := in.Build(cmd.Context(), f.entry, o)
	if err != nil {
		return inFile(in.path, err)
	}
	written, err := openclc.Generate(cmd.Context(), s, options)
	if err != nil {
		return inFile(in.path, err)
	}
	return f.write(cmd, func(w io.Writer) error {
		_, err := io.WriteString(w, written.Text)
		return err
	})
}
