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
	"github.com/spv2nir/spv2nir/nir"
)

type race struct {
	name, clock string
	run         func() (time.Duration, error)
}

// compiling returns spirv-opt's race, and then ours.
func compiling(ctx context.Context, libclc string) ([]race, error) {
	library, err1 := os.ReadFile(libclc)
	smallModule, err2 := os.ReadFile(*small)
	largeModule, err3 := os.ReadFile(*large)
	check := func(args ...string) []string { return append([]string{*command, "check", "--no-validate"}, args...) }
	linked := spv2nir.Options{Libclc: &spv2nir.Libclc{Path: libclc}}
	return []race{
		process(ctx, "spirv-opt on libclc", "spirv-opt", "--skip-validation", libclc, "-o", os.DevNull),
		process(ctx, "translate libclc", check(libclc)...),
		process(ctx, "and structurize it", check("--passes", "structurize,dce", libclc)...),
		process(ctx, "compile "+filepath.Base(*large)+" from a cold start", check("--lower", "--libclc", libclc, *large)...),
		onCores(1, build(ctx, "translate libclc on one core", library, 5, spv2nir.Options{NoLower: true})),
		onCores(2, build(ctx, "translate libclc on two cores", library, 5, spv2nir.Options{NoLower: true})),
		build(ctx, "compile "+filepath.Base(*large)+" with libclc open", largeModule, 20, linked),
		build(ctx, "compile "+filepath.Base(*small), smallModule, 200, linked),
	}, errors.Join(err1, err2, err3)
}

const oclgrind = "oclgrind-kernel"

// executing returns Oclgrind's race, and then ours. Oclgrind's includes compiling the source.
func executing(ctx context.Context) []race {
	const dir = "testdata/bench"
	return []race{
		processIn(ctx, dir, "Oclgrind on collatz.cl", oclgrind, "collatz.sim"),
		process(ctx, "run collatz.spv", *command, "run", dir+"/collatz.spv", "--launch", dir+"/collatz.json", "--json"),
	}
}

// process measures the processor time of a whole process, all its threads together.
func process(ctx context.Context, name string, argv ...string) race {
	return processIn(ctx, "", name, argv...)
}

func processIn(ctx context.Context, dir, name string, argv ...string) race {
	return race{name, "process CPU", func() (time.Duration, error) {
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%w\n%s", err, out)
		}
		return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
	}}
}

// onCores holds a race, and the garbage collector with it, to n cores.
func onCores(n int, r race) race {
	return race{r.name, r.clock, func() (time.Duration, error) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(n))
		return r.run()
	}}
}

// build measures the mean of some compilations in this process, each from the module's bytes.
func build(ctx context.Context, name string, module []byte, times int, options spv2nir.Options) race {
	return race{name, "wall, in process", func() (time.Duration, error) {
		runtime.GC() // of what the race before has left
		start := time.Now()
		for range times {
			program, err := spv2nir.Open(module, nir.Limits{})
			if err == nil {
				_, err = program.Build(ctx, "", options)
			}
			if err != nil {
				return 0, err
			}
		}
		return time.Since(start) / time.Duration(times), nil
	}}
}
