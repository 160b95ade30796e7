// Command spv2nir translates SPIR-V to a NIR-like IR, and checks, describes and runs it.
// docs/cli.md is its manual.
package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
)

// version is set by the linker for a release.
var version string

// The exit statuses besides 0.
const (
	exitFailed = 1
	exitUsage  = 2
)

// errFailed ends a command that has already said what failed.
var errFailed = errors.New("failed")

// A usageError is a fault of the command line, not of the input.
type usageError struct{ error }

func main() {
	prepareHeap()
	os.Exit(execute(os.Args[1:], os.Stdout, os.Stderr))
}

func execute(args []string, stdout, stderr io.Writer) (status int) {
	root := rootCommand()
	root.AddCommand(commandsFor(args)...)
	out := &checkedWriter{Writer: stdout}
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(stderr)
	cmd, err := checkHabits(root, args)
	if err == nil {
		cmd, err = root.ExecuteC()
	}
	if out.err != nil {
		err = out.err
		started = true
	}
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed), isClosedPipe(err):
		return exitFailed
	case isUsage || !started:
		report(stderr, err)
		fmt.Fprintf(stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return exitUsage
	}
	report(stderr, advise(cmd, err))
	return exitFailed
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "spv2nir",
		Short: "Translate SPIR-V to a NIR-like IR, and check, describe and run it",
		Long: `spv2nir translates OpenCL and Vulkan compute SPIR-V to an IR like Mesa's NIR.

A FILE is SPIR-V, or the IR's text or binary form; "-" is standard input.
The exit status is 1 if the input or a check failed, and 2 for wrong usage.`,
		Example: `  spv2nir dump kernel.spv --lower
  spv2nir check build/
  spv2nir run saxpy.spv --global 4 --arg 2.5 --arg 1,2,3,4 --arg zeros=4`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetUsageFunc(printUsage)
	root.SetFlagErrorFunc(suggestFlag)
	return root
}

// commandsFor returns the command that args start with, or else all, as help and completion need
// them. Defining the flags of the others would add a fifteenth to the time of a small compilation.
func commandsFor(args []string) (all []*cobra.Command) {
	commands := map[string]func() *cobra.Command{
		"check":   checkCommand,
		"conform": conformCommand,
		"dump":    dumpCommand,
		"info":    infoCommand,
		"run":     runCommand,
	}
	if len(args) > 0 && commands[args[0]] != nil {
		return []*cobra.Command{commands[args[0]]()}
	}
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		all = append(all, commands[name]())
	}
	return all
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
