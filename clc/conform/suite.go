package conform

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// A suite is what the tests of one run share.
type suite struct {
	Options
	edges *edgeTable
	onCPU bool            // Execute is [Interpret]
	peer  *spv2nir.Libclc // what costs are compared with
}

func newSuite(o Options) *suite {
	s := &suite{Options: o, edges: newEdgeTable(), onCPU: o.Execute == nil, peer: o.Compile.Libclc}
	if s.onCPU {
		s.Execute = Interpret
	}
	if s.peer == nil || !o.Compile.UsesLibclc() {
		s.peer = &spv2nir.Libclc{}
	}
	return s
}

// A test is an overload on its way to a Result.
type test struct {
	overload
	Result
	kernel  *spv2nir.Kernel // nil if it cannot be run, or not again
	columns []column        // of its arguments
	worst   verdict
}

// testFamily computes each sample once, and runs all the overloads on it.
func (s *suite) testFamily(ctx context.Context, overloads []overload) []Result {
	results := s.testOnSamples(ctx, overloads)
	for _, r := range results {
		s.report(r)
	}
	return results
}

func (s *suite) report(r Result) {
	if s.Progress != nil {
		s.Progress(r)
	}
}

func (s *suite) testOnSamples(ctx context.Context, overloads []overload) []Result {
	f, runnable := overloads[0].family, false
	tests := make([]*test, len(overloads))
	for i, o := range overloads {
		tests[i] = s.prepare(ctx, o)
		runnable = runnable || tests[i].kernel != nil
	}
	if runnable {
		s.runSamples(ctx, f, tests)
	}
	results := make([]Result, len(tests))
	for i, t := range tests {
		results[i] = t.Result
	}
	return results
}

// testScalars tests one overload after another, exhaustively or for its cost or both.
func (s *suite) testScalars(ctx context.Context, overloads []overload) (results []Result) {
	for _, o := range overloads {
		var r Result
		switch {
		case ctx.Err() != nil:
			return nil
		case s.Exhaustive:
			r = s.testExhaustively(ctx, o)
		default:
			r = s.testOnSamples(ctx, []overload{o})[0]
		}
		if s.Cost && r.Status == Passed {
			var err error
			r.Cost, err = s.cost(ctx, o)
			if err != nil {
				r.Status = Failed
				r.Reason = "counting instructions: " + err.Error()
			}
		}
		s.report(r)
		results = append(results, r)
	}
	return results
}

func (s *suite) runSamples(ctx context.Context, f *family, tests []*test) {
	sampler := newSampler(f, s.Seed, s.edges)
	var got outcome
	runAll := func(sample *sample, vectorsToo bool) {
		for _, t := range tests {
			if t.kernel != nil && (vectorsToo || t.trialsPerItem() == 1) {
				t.stop(s.run(ctx, t, sample, &got))
			}
		}
	}
	runAll(sampler.basic(f), true)
	if !s.Full || f.shallow {
		return
	}
	first := true
	for sample := range sampler.full(f) {
		if ctx.Err() != nil || !first && tests[0].trialsPerItem() > 1 { // scalars come first
			return
		}
		runAll(sample, first)
		first = false
	}
}

// prepare returns the test of o, which has a kernel unless it is skipped or has failed already.
func (s *suite) prepare(ctx context.Context, o overload) *test {
	t := &test{overload: o, Result: newResult(o)}
	switch lacking := o.needs() & s.Compile.Target.Lacks; {
	case o.reference == nil:
		t.stop(errors.New("the grammar has this instruction, but the suite has no definition of it"))
	case lacking != 0:
		t.Status = Skipped
		t.Reason = "the target lacks " + lacking.String()
	default:
		t.stop(s.compile(ctx, t))
	}
	return t
}

// stop ends a test if there is an error.
func (t *test) stop(err error) {
	switch {
	case errors.Is(err, clc.ErrNotFound):
		t.kernel = nil
		t.Status = Skipped
		t.Reason = "it needs libclc, which was not found"
	case err != nil:
		t.kernel = nil
		t.Status = Failed
		t.Reason = err.Error()
	}
}

func (s *suite) compile(ctx context.Context, t *test) error {
	k := newKernel(t.overload, s.PointerBits)
	for _, b := range k.buffers {
		t.columns = append(t.columns, b.column)
	}
	module, err := k.assemble()
	if err != nil {
		return err
	}
	program, err := spv2nir.Open(module, nir.Limits{})
	if err != nil {
		return err
	}
	options := s.Compile
	options.Jobs = 1
	options.After = func(pass string, shader *nir.Shader) {
		if t.Lowering == "" {
			t.Lowering = describeLowering(t.overload, shader, &s.Compile)
		}
		if s.Compile.After != nil {
			s.Compile.After(pass, shader)
		}
	}
	t.kernel, err = program.Compile(ctx, kernelName, options)
	if err != nil || s.Transform == nil {
		return err
	}
	if err := s.Transform(t.kernel.Shader); err != nil {
		return err
	}
	return t.kernel.Shader.Validate()
}

// run executes t on a sample and judges the results, for which got is the room.
func (s *suite) run(ctx context.Context, t *test, sample *sample, got *outcome) error {
	if sample.size == 0 {
		return errors.New("no input has a defined result")
	}
	if err := s.execute(ctx, t, sample, got); err != nil {
		return err
	}
	t.judge(judge{flush: s.flushes(t.family)}, sample, got)
	return nil
}

// flushes reports whether float denormals may be taken for zero.
func (s *suite) flushes(f *family) bool { return s.Compile.Target.FlushDenormals || f.mayFlush }

func (s *suite) execute(ctx context.Context, t *test, sample *sample, got *outcome) error {
	launch := newLaunch(t.overload, t.columns, sample)
	printed, err := s.Execute(ctx, t.kernel, launch)
	if err != nil {
		return err
	}
	buffers, columns := launch.Buffers[len(t.operands):], t.columns[len(t.operands):]
	if last := len(t.results) - 1; t.prints {
		err = readPrinted(printed, columns[last], buffers[last])
	} else if len(printed) > 0 {
		err = fmt.Errorf("the kernel printed %.40q", printed)
	}
	if err != nil {
		return err
	}
	for i := range t.results {
		got[i] = unpack(got[i][:0], columns[i], buffers[i])
	}
	return nil
}

func (t *test) judge(j judge, sample *sample, all *outcome) {
	var one trial
	var got outcome
	for i := range sample.size {
		for k, c := range t.results {
			got[k] = all[k][i*c.lanes:][:c.lanes]
		}
		if !sample.isExactly(i, &got) {
			sample.view(&one, i)
			t.record(j.verdict(&one, &got), &one, &got)
		}
	}
	t.Inputs += sample.size
}

func (t *test) record(v verdict, trial *trial, got *outcome) {
	if v.wrong {
		t.Status = Failed
		t.Wrong++
	}
	if !math.IsInf(v.error, 0) {
		t.Error = max(t.Error, v.error)
		t.plot(trial, v.error)
	}
	if v.worseThan(t.worst) {
		t.worst = v
		t.Worst = newCase(trial, got)
	}
}

func newCase(t *trial, got *outcome) *Case {
	var c Case
	for i, operand := range t.operands {
		c.Operands = append(c.Operands, operand.show(func(lane int) string { return showLane(operand.element, t.in[i][lane]) }))
	}
	for i, result := range t.results {
		c.Got = append(c.Got, result.show(func(lane int) string { return showLane(result.element, got[i][lane]) }))
		c.Want = append(c.Want, result.show(func(lane int) string { return t.want[i][lane].show(result.element) }))
	}
	return &c
}

func newResult(o overload) Result {
	types := make([]string, len(o.types))
	for i, t := range o.types {
		types[i] = t.String()
	}
	return Result{
		Name: o.name(), Instruction: o.instruction, Type: strings.Join(types, " to "), Width: o.width,
		Status: Passed, Bound: o.bound,
	}
}
