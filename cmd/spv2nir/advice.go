package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spv2nir/spv2nir/cmd/spv2nir/internal/launch"
	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/exec"
)

// checkHabits refuses what people type from their habits with other tools, where cobra would
// misread it or give no help.
func checkHabits(root *cobra.Command, args []string) (*cobra.Command, error) {
	cmd, _, err := root.Find(args)
	if err != nil { // perhaps an unknown command; cobra adds its own only later
		switch info, err := os.Stat(args[0]); {
		case args[0] == "version":
			return root, errors.New("the version is a flag: spv2nir --version")
		case err == nil && info.Mode().IsRegular() && strings.Contains(args[0], "."):
			return root, fmt.Errorf("a command goes before the file, as in: spv2nir dump %s", diag.Quote(args[0]))
		}
		return root, nil
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	for i, arg := range args {
		if arg == "--" {
			break
		}
		// As Go's own tools spell flags. Left alone, -output=x would write to "utput=x".
		flag, _, _ := strings.Cut(arg, "=")
		if name, ok := strings.CutPrefix(flag, "-"); ok && cmd.Flags().Lookup(name) != nil && !takesValue(cmd, args[max(i-1, 0)]) {
			return cmd, fmt.Errorf("%s needs two dashes: -%s", flag, flag)
		}
	}
	return cmd, nil
}

// takesValue reports whether arg is a long flag whose value is the next argument.
func takesValue(cmd *cobra.Command, arg string) bool {
	name, ok := strings.CutPrefix(arg, "--")
	flag := cmd.Flags().Lookup(name)
	return ok && flag != nil && flag.NoOptDefVal == ""
}

// oneFile accepts the one FILE that most commands take.
func oneFile(cmd *cobra.Command, args []string) error {
	advice := "add more modules with --link"
	if cmd.Flags().Lookup("launch") != nil {
		advice = "give each argument with --arg, a launch file with --launch, and more modules with --link"
	}
	switch len(args) {
	case 0:
		return fmt.Errorf("%s needs a FILE, or - for standard input", cmd.Name())
	case 1:
		return nil
	}
	return fmt.Errorf("%s takes one FILE, not %d; %s", cmd.Name(), len(args), advice)
}

// synonyms are flags that people expect, with what does that job.
var synonyms = [...]struct{ expected, flag, value string }{
	{"kernel", "entry", ""},
	{"optimize", "lower", ""},
	{"json", "format", " json"},
	{"dot", "format", " dot"},
}

// suggestFlag adds the nearest flag to the error about an unknown one.
func suggestFlag(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	meant, _ := diag.Nearest(unknown.GetSpecifiedName(), names)
	for _, s := range synonyms {
		if s.expected == unknown.GetSpecifiedName() && cmd.Flags().Lookup(s.flag) != nil {
			meant = s.flag + s.value
		}
	}
	if meant == "" {
		return err
	}
	return fmt.Errorf("%w; did you mean %s", err, `"--`+meant+`"?`)
}

// limitFlag has the flag that sets each limit.
var limitFlag = map[nir.Limit]string{
	nir.LimitModuleBytes:   "max-module-bytes",
	nir.LimitIDBound:       "max-id-bound",
	nir.LimitNesting:       "max-nesting",
	nir.LimitVariableBytes: "max-variable-bytes",
	nir.LimitConstantBytes: "max-constant-bytes",
	nir.LimitInstructions:  "max-instructions",
	exec.LimitSteps:        "max-steps",
	exec.LimitMemory:       "max-memory",
	exec.LimitWorkItems:    "max-work-items",
}

// advise adds to an error of the library the flag that gets past it.
func advise(cmd *cobra.Command, err error) error {
	if errors.Is(err, launch.ErrWhichKernel) {
		return fmt.Errorf("%w; name one with --entry", err)
	}
	if limit, ok := errors.AsType[nir.Limit](err); ok && cmd.Flags().Lookup(limitFlag[limit]) != nil {
		return fmt.Errorf("%w; --%s raises the limit", err, limitFlag[limit])
	}
	return err
}
