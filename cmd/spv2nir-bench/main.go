// Command spv2nir-bench measures spv2nir beside spirv-opt, which reads libclc and writes it back,
// and beside Oclgrind if that is installed, and prints the ratios.
// Run it in the repository's root, with libclc and spirv-tools installed:
//
//	go run ./cmd/spv2nir-bench
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/spv2nir/spv2nir/clc"
)

var (
	command = flag.String("spv2nir", "", "the `program` to measure; by default it is built from ./cmd/spv2nir")
	small   = flag.String("small", "testdata/vadd.spv", "a `module` that needs no libclc")
	large   = flag.String("math", "testdata/elementary.spv", "a `module` that calls into libclc")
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
	libclc, err := clc.Find("", 64)
	if err != nil {
		return err
	}
	if *command == "" {
		dir, err := os.MkdirTemp("", "spv2nir-bench")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", dir, "./cmd/spv2nir").CombinedOutput(); err != nil {
			return fmt.Errorf("building the command: %w\n%s", err, out)
		}
		*command = filepath.Join(dir, "spv2nir")
	}
	races, err := compiling(ctx, libclc)
	if err == nil {
		err = compare(races, "spirv-opt", *rounds)
	}
	if err != nil {
		return err
	}
	fmt.Println()
	if _, err := exec.LookPath(oclgrind); err != nil {
		fmt.Println("Install oclgrind to compare the executor with it.")
		return nil
	}
	return compare(executing(ctx), "Oclgrind", min(*rounds, 3)) // which takes seconds
}

// compare prints how long each race takes, and how many times longer the first does, which is the peer's.
func compare(races []race, peer string, rounds int) error {
	best, err := measure(races, rounds)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "work\tclock\ttime\t%s takes\n", peer)
	for i, r := range races {
		fmt.Fprintf(table, "%s\t%s\t%v\t%.1fx\n", r.name, r.clock, best[i].Round(time.Microsecond), float64(best[0])/float64(best[i]))
	}
	return table.Flush()
}

// measure interleaves the races, so that a busy moment of the machine hurts them alike.
func measure(races []race, rounds int) ([]time.Duration, error) {
	best := make([]time.Duration, len(races))
	for round := range max(1, rounds) {
		for i, r := range races {
			took, err := r.run()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, err)
			}
			if round == 0 || took < best[i] {
				best[i] = took
			}
		}
	}
	return best, nil
}
