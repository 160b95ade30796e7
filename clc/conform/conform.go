// Package conform proves the lowering of OpenCL.std and of the core conversions against the OpenCL
// SPIR-V Environment specification, with no device and no C compiler.
//
// For each overload, [Run] builds a kernel in SPIR-V, compiles it as a driver would,
// executes it and compares the results with an independent reference. A driver can put its
// own passes or its own device in the way: see [Options].
//
// An overload is named by its instruction, its types and whatever else sets it apart:
//
//	sin.float4
//	frexp.double.global
//	vstore_halfn_r.double3.rtz.local
//	OpConvertFToS.half2.int2.rtp.sat
//	shuffle.uint4.to8
package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/nir"
)

// ErrUnknownName is wrapped by the error for a name that selects no overload.
var ErrUnknownName = errors.New("no instruction or overload is named")

// Options say what is tested, and how. The zero Options test everything, for a device that has every
// feature, on the CPU.
type Options struct {
	// Names selects instructions or overloads; none means all. A name may be a pattern of [path.Match].
	Names []string
	// Full adds every value of a first operand of 8 or 16 bits, and for scalars a million of a
	// float or a double.
	Full bool
	// Exhaustive tests one scalar overload after another, each on all cores: a function of one float or
	// half on every input, one of several floats on 10^8, and any other on 10^7. A name without a
	// type stands for float, and no name for the math library's functions of float and double.
	Exhaustive bool
	// Stride makes an exhaustive run try only one input in so many. 0 means 1.
	Stride int
	// Cost fills in [Result.Cost]. Like Exhaustive, it keeps to scalar overloads.
	Cost bool
	// Seed chooses the random inputs. An overload's inputs do not depend on which others are selected.
	Seed uint64
	// PointerBits is 32 or 64; 0 means 64.
	PointerBits int

	// Compile has the target, the math library and further passes. Its Jobs is how many overloads are tested at once.
	// Its KeepBuiltins is for an Execute that has its own math: [Interpret] refuses such a kernel.
	Compile spv2nir.Options
	// Transform, if set, changes each kernel after it is compiled. The result is validated.
	// Like Execute and Progress, it is called from several goroutines.
	Transform func(*nir.Shader) error
	// Execute runs the kernels; nil means [Interpret].
	Execute Executor
	// Progress, if set, is called as each overload is done.
	Progress func(Result)
	// PartDone, if set, is called as an exhaustive run gets through the parts of an overload.
	PartDone func(overload string, done, parts int)
}

// Run tests the overloads that o selects. What goes wrong with one of them is in its [Result]:
// an error means that the options are wrong or ctx was cancelled.
func Run(ctx context.Context, o Options) (*Report, error) {
	families := standardFamilies(o.Compile.Target)
	if o.Compile.RelaxedMath {
		relax(families)
	}
	return run(ctx, o, families)
}

func run(ctx context.Context, o Options, families []*family) (*Report, error) {
	if len(o.Names) == 0 && (o.Exhaustive || o.Cost) {
		o.Names = libraryFunctions(families)
	}
	chosen, err := choose(families, o.Names)
	if err == nil {
		o.PointerBits, err = pointerBits(o.PointerBits)
	}
	if err != nil {
		return nil, err
	}
	if o.Stride < 0 || o.Stride > 1<<30 {
		return nil, fmt.Errorf("the stride %d is not from 1 to 2^30", o.Stride)
	}
	s := newSuite(o)
	var results []Result
	if o.Exhaustive || o.Cost {
		results = s.testScalars(ctx, scalarsOf(chosen, o.Names))
	} else {
		byFamily := make([][]Result, len(chosen))
		s.inParallel(ctx, len(chosen), func(i int) { byFamily[i] = s.testFamily(ctx, chosen[i]) })
		results = slices.Concat(byFamily...)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return newReport(results), nil
}

// inParallel does n jobs, or fewer if ctx is cancelled.
func (s *suite) inParallel(ctx context.Context, n int, job func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, cmp.Or(max(s.Compile.Jobs, 0), runtime.GOMAXPROCS(0))) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				job(i)
			}
		})
	}
	workers.Wait()
}

func pointerBits(bits int) (int, error) {
	bits = cmp.Or(bits, 64)
	if bits != 32 && bits != 64 {
		return 0, fmt.Errorf("pointers have 32 or 64 bits, not %d", bits)
	}
	return bits, nil
}

// Overloads returns the names of the overloads that names select, as [Options.Names] does.
func Overloads(names ...string) ([]string, error) {
	chosen, err := choose(standardFamilies(nir.Target{}), names)
	var all []string
	for _, o := range slices.Concat(chosen...) {
		all = append(all, o.name())
	}
	return all, err
}

// Module returns the SPIR-V that tests the one overload that name selects, for pointers of 32 or 64 bits.
func Module(name string, bits int) ([]byte, error) {
	bits, err := pointerBits(bits)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(standardFamilies(nir.Target{}), []string{name})
	if err != nil {
		return nil, err
	}
	if all := slices.Concat(chosen...); len(all) > 1 {
		return nil, fmt.Errorf("%q names %d overloads, such as %s", name, len(all), all[0].name())
	}
	return newKernel(chosen[0][0], bits).assemble()
}
