// Command spv2nir-bench measures spv2nir beside spirv-opt, LLVM and Oclgrind, and prints the ratios.
// It says what to install for a peer that is missing. Run it in the repository's root:
//
//	go run ./cmd/spv2nir-bench
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"
)

var (
	command = flag.String("spv2nir", "", "the `program` to measure; by default it is built from ./cmd/spv2nir")
	small   = flag.String("small", "testdata/vadd.spv", "a `module` that calls no math function")
	math    = flag.String("math", "testdata/elementary.spv", "a `module` that calls into the math library")
	rounds  = flag.Int("rounds", 15, "how often to measure each; the least time counts")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("spv2nir-bench: ")
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "spv2nir-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if *command == "" {
		if _, err := process(ctx, "", "go", "build", "-o", scratch, "./cmd/spv2nir").run(); err != nil {
			return fmt.Errorf("building the command: %w", err)
		}
		*command = filepath.Join(scratch, "spv2nir")
	}
	for _, c := range contests {
		if slices.ContainsFunc(c.tools, isMissing) {
			fmt.Printf("For the races on %s, install %s.\n\n", c.name, c.packages)
			continue
		}
		races, err := c.races(ctx, scratch)
		if err != nil {
			return fmt.Errorf("the races on %s need %s: %w", c.name, c.packages, err)
		}
		if err := compare(races, min(*rounds, c.maxRounds)); err != nil {
			return err
		}
	}
	return nil
}

func isMissing(tool string) bool {
	_, err := exec.LookPath(tool)
	return err != nil
}

// compare prints how long each race takes, and how many times longer the first does, which is the peer's.
func compare(races []race, rounds int) error {
	best, err := measure(races, rounds)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "work\tCPU time\twall time\tthe peer takes")
	for i, r := range races {
		cpu := "-"
		if best[i].cpu != 0 {
			cpu = best[i].cpu.Round(time.Microsecond).String()
		}
		ratio := float64(best[0].cpu) / float64(cmp.Or(best[i].cpu, best[i].wall))
		fmt.Fprintf(table, "%s\t%s\t%v\t%.1fx\n", r.name, cpu, best[i].wall.Round(time.Microsecond), ratio)
	}
	fmt.Fprintln(table)
	return table.Flush()
}

// measure interleaves the races, so that a busy moment of the machine hurts them alike.
func measure(races []race, rounds int) ([]cost, error) {
	best := make([]cost, len(races))
	for round := range max(1, rounds) {
		for i, r := range races {
			took, err := r.run()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, err)
			}
			if round == 0 {
				best[i] = took
			}
			best[i].cpu = min(best[i].cpu, took.cpu)
			best[i].wall = min(best[i].wall, took.wall)
		}
	}
	return best, nil
}
