package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// A contest is a peer's race, and then those that are compared with it.
type contest struct {
	name      string
	tools     []string // that must be installed
	packages  string   // Debian's, which have all that it needs
	maxRounds int      // as a peer may take seconds
	races     func(ctx context.Context, scratch string) ([]race, error)
}

var contests = []contest{
	{"compiling", []string{"spirv-opt"}, "spirv-tools libclc-15", 100, compiling},
	{"pipeline", []string{clang, llvmSPIRV, llvmOpt}, "clang-15 llvm-15 llvm-spirv-15 hashcat-data", 5, pipeline},
	{"executing", []string{oclgrind}, "oclgrind", 3, executing},
}

type race struct {
	name string
	run  func() (cost, error)
}

// A cost is the time that a race took. One within this process has no CPU time of its own.
type cost struct{ cpu, wall time.Duration }

func check(args ...string) []string {
	return append([]string{*command, "check", "--no-validate"}, args...)
}

// compiling has spirv-opt for its peer, which reads libclc and writes it back.
func compiling(ctx context.Context, _ string) ([]race, error) {
	libclc, err := clc.Find("", 64)
	if err != nil {
		return nil, err
	}
	smallModule, smallErr := os.ReadFile(*small)
	mathModule, mathErr := os.ReadFile(*math)
	name := filepath.Base(*math)
	preset := spv2nir.Options{Preset: "gpu"}
	return []race{
		process(ctx, "spirv-opt on libclc", "spirv-opt", "--skip-validation", libclc, "-o", os.DevNull),
		process(ctx, "translate libclc", check(libclc)...),
		process(ctx, "and structurize it", check("--passes", "structurize,dce", libclc)...),
		process(ctx, "lower "+name+" from a cold start", check("--lower", *math)...),
		process(ctx, "the same with libclc", check("--lower", "--libclc", libclc, *math)...),
		build(ctx, "lower "+name+" in a running driver", mathModule, 50, spv2nir.Options{}),
		build(ctx, "the same with the gpu preset", mathModule, 50, preset),
		build(ctx, filepath.Base(*small)+" with the gpu preset", smallModule, 200, preset),
	}, errors.Join(smallErr, mathErr)
}

const oclgrind = "oclgrind-kernel"

// executing has Oclgrind for its peer, whose time includes compiling the source.
func executing(ctx context.Context, _ string) ([]race, error) {
	const dir = "testdata/bench"
	return []race{
		processIn(ctx, dir, "Oclgrind on collatz.cl", oclgrind, "collatz.sim"),
		process(ctx, "run collatz.spv", *command, "run", dir+"/collatz.spv", "--launch", dir+"/collatz.json", "--json"),
	}, nil
}

// process measures a whole process, all its threads together.
func process(ctx context.Context, name string, argv ...string) race {
	return processIn(ctx, "", name, argv...)
}

func processIn(ctx context.Context, dir, name string, argv ...string) race {
	return race{name, func() (cost, error) {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Dir = dir
		start := time.Now()
		if out, err := cmd.CombinedOutput(); err != nil {
			return cost{}, fmt.Errorf("%w\n%s", err, out)
		}
		return cost{cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), wall: time.Since(start)}, nil
	}}
}

// inTurn is one race made of several.
func inTurn(name string, parts ...race) race {
	return race{name, func() (sum cost, err error) {
		for _, part := range parts {
			c, err := part.run()
			if err != nil {
				return sum, fmt.Errorf("%s: %w", part.name, err)
			}
			sum.cpu += c.cpu
			sum.wall += c.wall
		}
		return sum, nil
	}}
}

// build measures the mean of some compilations in this process, each from the module's bytes.
func build(ctx context.Context, name string, module []byte, times int, options spv2nir.Options) race {
	return race{name, func() (cost, error) {
		runtime.GC() // of what the race before has left
		start := time.Now()
		for range times {
			program, err := spv2nir.Open(module, nir.Limits{})
			if err == nil {
				_, err = program.Build(ctx, "", options)
			}
			if err != nil {
				return cost{}, err
			}
		}
		return cost{wall: time.Since(start) / time.Duration(times)}, nil
	}}
}
