package conform

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/clc/conform/internal/batch"
	"github.com/spv2nir/spv2nir/nir/mathlib"
)

// How many inputs an exhaustive run draws where it cannot try all.
const (
	floatPoints = 100_000_000 // for a float and further operands
	otherPoints = 10_000_000
	partPoints  = 250_000
)

// maxWrong is how many wrong results end a part of an exhaustive run.
const maxWrong = 1000

// scalarsOf keeps one overload of each family, the narrowest, with its pointer to private memory.
// If no name says anything of types, it keeps only those for float.
func scalarsOf(chosen [][]overload, names []string) []overload {
	typed := slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ".") })
	hasFloat := map[string]bool{}
	for _, family := range chosen {
		o := family[0]
		hasFloat[o.instruction] = hasFloat[o.instruction] || slices.Contains(o.types, clc.Float)
	}
	var scalars []overload
	for _, family := range chosen {
		if o := family[0]; typed || !hasFloat[o.instruction] || slices.Contains(o.types, clc.Float) {
			scalars = append(scalars, o)
		}
	}
	return scalars
}

// libraryFunctions returns names for the float and double overloads of every instruction that is a call.
func libraryFunctions(families []*family) (names []string) {
	for _, f := range families {
		_, isExported := clc.Overload(f.instruction, clc.Vector(clc.Float, 1))
		if isExported && mathlib.OpenCL(f.instruction) == nil && f.types[0] != clc.Half {
			names = append(names, f.overloads()[0].name())
		}
	}
	return names
}

// A plan divides the inputs of an overload into parts. What a part tries depends on its number alone,
// so the outcome is the same on any number of cores.
type plan struct {
	parts int
	whole bool // the parts cover every input
	run   func(ctx context.Context, t *test, part int) error
}

func (s *suite) planFor(t *test) plan {
	stride := max(s.Stride, 1)
	first := t.operands[0]
	isScalar := len(t.operands) == 1 && first.lanes == 1 && t.trialsPerItem() == 1
	var program *batch.Program
	if s.onCPU && t.trialsPerItem() == 1 {
		program, _ = batch.Compile(t.kernel.Shader, len(t.operands)) // without one, the executor runs everything
	}
	switch {
	case isScalar && first.element == clc.Float && !slices.ContainsFunc(t.results, cannotBeEstimated):
		return plan{binades, stride == 1, func(ctx context.Context, t *test, binade int) error {
			return newSweep(s.newSieve(ctx, t, program), binade, stride).run()
		}}
	case isScalar && first.element.Bits() <= 16:
		return plan{1, true, func(ctx context.Context, t *test, _ int) error {
			all := newSampler(t.family, s.Seed, s.edges)
			all.sample = newSample(t.family, sampleSize)
			all.addAll()
			return s.run(ctx, t, all.sample, new(outcome))
		}}
	}
	points := otherPoints / stride
	if first.element == clc.Float && t.lanewise {
		points = floatPoints / stride
	}
	parts := 1 + (points-1)/partPoints
	return plan{parts, false, func(ctx context.Context, t *test, part int) error {
		source := newSampler(t.family, s.Seed+uint64(1+part)<<32, s.edges)
		n := 1 + (points-1)/parts
		if estimate := pairEstimates[t.instruction]; estimate != nil && program != nil && first.element == clc.Float && !s.Compile.RelaxedMath {
			return s.newSieve(ctx, t, program).siftRandom(source, n, estimate)
		}
		return s.runRandom(ctx, t, source, n)
	}}
}

func cannotBeEstimated(c column) bool { return c.element != clc.Float && c.element != clc.Int }

// runRandom has the executor run, and the reference judge, n random inputs.
func (s *suite) runRandom(ctx context.Context, t *test, source *sampler, n int) error {
	const atOnce = 4096
	var got outcome
	source.sample = newSample(t.family, atOnce)
	for t.Inputs < n && t.Wrong < maxWrong {
		source.sample.size = 0
		source.addRandom(min(atOnce, n-t.Inputs))
		if err := s.run(ctx, t, source.sample, &got); err != nil {
			return err
		}
	}
	return nil
}

// testExhaustively runs the usual sample, for its edge cases, and then the parts of a plan on all cores.
func (s *suite) testExhaustively(ctx context.Context, o overload) Result {
	t := s.prepare(ctx, o)
	if t.kernel != nil {
		t.stop(s.run(ctx, t, newSampler(o.family, s.Seed, s.edges).basic(o.family), new(outcome)))
	}
	if t.kernel == nil {
		return t.Result
	}
	p := s.planFor(t)
	parts, errs := make([]test, p.parts), make([]error, p.parts)
	var done atomic.Int64
	s.inParallel(ctx, p.parts, func(i int) {
		parts[i] = test{overload: o, Result: newResult(o), kernel: t.kernel, columns: t.columns}
		errs[i] = p.run(ctx, &parts[i], i)
		if s.PartDone != nil {
			s.PartDone(t.Name, int(done.Add(1)), p.parts)
		}
	})
	var inputs int64
	for i := range parts {
		inputs += int64(parts[i].Inputs)
		t.merge(&parts[i])
	}
	t.Inputs = int(min(inputs, math.MaxInt))
	t.stop(cmp.Or(errs...))
	t.Whole = p.whole && t.Status == Passed
	return t.Result
}

// merge adds the findings of a part to t.
func (t *test) merge(part *test) {
	if part.Wrong > 0 {
		t.Status = Failed
	}
	t.Wrong += part.Wrong
	t.Error = max(t.Error, part.Error)
	if part.worst.worseThan(t.worst) {
		t.worst = part.worst
		t.Worst = part.Worst
	}
	if part.profile == nil {
		return
	}
	t.profile = cmp.Or(t.profile, part.profile)
	for i, e := range part.profile.errors {
		t.profile.errors[i] = max(t.profile.errors[i], e)
	}
}

// errEnough ends a part that has found maxWrong wrong results.
var errEnough = errors.New("enough results are wrong")
