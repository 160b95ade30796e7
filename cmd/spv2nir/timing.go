package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"
)

// passTimes adds up how long each pass takes, over all that a command compiles.
type passTimes struct {
	isWanted bool

	mutex  sync.Mutex
	byName map[string]passTime
}

type passTime struct {
	name    string
	calls   int
	elapsed time.Duration
}

// addFlag makes cmd print the times at its end, also after a failure.
func (t *passTimes) addFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&t.isWanted, "time-passes", false, "print the time that each pass takes, on standard error")
	t.byName = map[string]passTime{}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		defer t.write(cmd.ErrOrStderr())
		return run(cmd, args)
	}
}

func (t *passTimes) add(name string, elapsed time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	before := t.byName[name]
	t.byName[name] = passTime{name, before.calls + 1, before.elapsed + elapsed}
}

// write prints a table, with the slowest pass first.
func (t *passTimes) write(w io.Writer) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.byName) == 0 {
		return
	}
	rows := slices.SortedFunc(maps.Values(t.byName), func(a, b passTime) int {
		return cmp.Or(cmp.Compare(b.elapsed, a.elapsed), cmp.Compare(a.name, b.name))
	})
	total := passTime{name: "total"}
	for _, row := range rows {
		total.calls += row.calls
		total.elapsed += row.elapsed
	}
	fmt.Fprintf(w, "%-20s %7s %12s %7s\n", "pass", "calls", "time", "share")
	for _, row := range append(rows, total) {
		share := 100 * float64(row.elapsed) / float64(max(total.elapsed, 1))
		fmt.Fprintf(w, "%-20s %7d %9.3f ms %6.1f%%\n", row.name, row.calls, 1000*row.elapsed.Seconds(), share)
	}
}
