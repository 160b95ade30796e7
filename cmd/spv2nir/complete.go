package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/spv2nir/spv2nir/internal/diag"
)

// complete tells the shell's completion how to finish a flag's value.
func complete(cmd *cobra.Command, flag string, values cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(flag, values); err != nil {
		panic(err) // the flag does not exist
	}
}

// completeList finishes the last name of a list.
func completeList(names func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (lists []string, _ cobra.ShellCompDirective) {
		for _, name := range names() {
			lists = append(lists, typed[:strings.LastIndex(typed, ",")+1]+name)
		}
		return lists, cobra.ShellCompDirectiveNoFileComp
	}
}

func (f *buildFlags) completeKernels(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 && args[0] != stdinPath {
		if in, err := f.open(cmd, args[0]); err == nil {
			defer in.close()
			for _, name := range in.Kernels() {
				names = append(names, diag.Quote(name))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
