package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/setting"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/view"
)

// openCLC is the format that is no view of the IR: a back end writes it.
const openCLC = "opencl-c"

var (
	formatNames   = []string{"text", "json", "dot", "binary", openCLC}
	formatWriters = [...]func(io.Writer, *nir.Shader) error{writeText, view.WriteJSON, view.WriteDot, writeBinary}
)

func writeText(w io.Writer, s *nir.Shader) error { return s.WriteText(w) }

func writeBinary(w io.Writer, s *nir.Shader) error {
	if _, ok := terminalOf(w); ok {
		return usageError{errors.New("the binary form is not for a terminal; use -o FILE")}
	}
	data, err := s.MarshalBinary()
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

type dumpFlags struct {
	buildFlags
	format, output, html string
	eachPass             bool
}

func dumpCommand() *cobra.Command {
	var f dumpFlags
	cmd := &cobra.Command{
		Use:   "dump FILE",
		Short: "Translate a module and print the IR",
		Example: `  spv2nir dump kernel.spv
  spv2nir dump kernel.spv --entry saxpy --lower --passes structurize,explicit-io
  spv2nir dump kernel.spv --lower --format binary -o kernel.nirb
  spv2nir dump kernel.spv --format dot | dot -Tsvg -o kernel.svg
  spv2nir dump kernel.spv --format opencl-c --lacks fp16,generic-pointers
  spv2nir dump kernel.spv --lower --html passes.html`,
		Args: oneFile,
		RunE: f.run,
	}
	set := cmd.Flags()
	set.StringVar(&f.format, "format", "text", "print this `FORM`: "+strings.Join(formatNames, ", "))
	set.StringVarP(&f.output, "output", "o", "", "write to this `FILE`, whole or not at all")
	set.BoolVar(&f.eachPass, "each-pass", false, "print the text after translation and after each pass")
	set.StringVar(&f.html, "html", "", "also write a page to this `FILE`, with the IR after each pass side by side")
	complete(cmd, "format", cobra.FixedCompletions(formatNames, cobra.ShellCompDirectiveNoFileComp))
	f.addAll(cmd, false)
	return cmd
}

func (f *dumpFlags) run(cmd *cobra.Command, args []string) error {
	o, err := f.options()
	if err != nil {
		return err
	}
	format, err := setting.Choose("format", f.format, formatNames)
	if err == nil && f.eachPass && format != 0 {
		err = errors.New("--each-pass prints only text")
	}
	if err == nil && f.html != "" && formatNames[format] == openCLC {
		err = errors.New("--html shows the IR, and does not go with OpenCL C")
	}
	if err != nil {
		return usageError{err}
	}
	if formatNames[format] == openCLC {
		return f.with(cmd, args[0], o, func(in *source, o spv2nir.Options) error { return f.writeOpenCLC(cmd, in, o) })
	}
	return f.with(cmd, args[0], o, func(in *source, o spv2nir.Options) error {
		var t tracer
		if f.eachPass || f.html != "" {
			t = tracer{wantText: f.eachPass, wantPage: f.html != ""}
			o.After = t.add
		}
		s, err := in.Build(cmd.Context(), f.entry, o)
		if err != nil {
			if f.output == "" { // the passes up to a failure are the ones of interest
				_, _ = t.text.WriteTo(cmd.OutOrStdout())
			}
			return inFile(in.path, err)
		}
		if f.html != "" {
			if err := writeFile(f.html, func(w io.Writer) error { return t.page.WriteHTML(w, nameOf(in.path)) }); err != nil {
				return err
			}
		}
		return f.write(cmd, func(w io.Writer) error {
			if f.eachPass {
				_, err := t.text.WriteTo(w)
				return err
			}
			return formatWriters[format](w, s)
		})
	})
}

func (f *dumpFlags) write(cmd *cobra.Command, write func(io.Writer) error) error {
	if f.output == "" || f.output == "-" {
		return write(cmd.OutOrStdout())
	}
	return writeFile(f.output, write)
}

// A tracer keeps the IR after each pass.
type tracer struct {
	wantText, wantPage bool

	text bytes.Buffer
	last string
	page view.Trace
}

func (t *tracer) add(pass string, s *nir.Shader) {
	if t.wantPage {
		t.page.Add(pass, s)
	}
	if !t.wantText {
		return
	}
	if text := s.String(); text == t.last {
		fmt.Fprintf(&t.text, "// after %s: no change\n\n", pass)
	} else {
		fmt.Fprintf(&t.text, "// after %s\n%s\n", pass, text)
		t.last = text
	}
}
