package vtn

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spv2nir/spv2nir/nir"
)

// Options say what to translate, and for what. The zero Options ask for the whole module.
type Options struct {
	Target nir.Target
	// Entry names the one entry point to translate, with the functions that it reaches.
	Entry string
	// OnlyReached leaves out the functions that no entry point reaches, if the module has any entry point.
	OnlyReached bool
	// AllVars keeps the program-scope variables that Entry does not reach.
	AllVars bool
	// Spec gives the bits of specialization constants, by id. Ids that the module lacks are ignored.
	Spec map[uint32]uint64
	// Exact marks all floating-point arithmetic as [nir.Exact].
	Exact bool
	// RelaxedMath gives all floating-point arithmetic the flags [nir.FastMath], as OpenCL's build
	// option -cl-fast-relaxed-math does.
	RelaxedMath bool
	// Linked has the names of the functions that other modules will define: see [Module.Exports].
	// A call of one stays a call, even if a built-in function has the same name.
	Linked map[string]bool
	// Jobs is the most goroutines to use; 0 means one for each processor. The result does not depend on it.
	Jobs int
}

// Translate builds a new shader, which belongs to the caller. The error is an [*Error] or the context's.
func (m *Module) Translate(ctx context.Context, options Options) (*nir.Shader, error) {
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	s := m.newScope(options)
	clear(s.globals) // all will be used: see written
	clear(s.funcs)
	shader, err := s.translate(ctx)
	if err != nil && s.wentParallel && ctx.Err() == nil {
		// Which fault a worker meets first is chance. One worker meets the first in the module.
		options.Jobs = 1
		return m.newScope(options).translate(ctx)
	}
	return shader, err
}

func (s *scope) translate(ctx context.Context) (*nir.Shader, error) {
	entries, err := s.selectEntries()
	if err != nil {
		return nil, err
	}
	if err := s.readFloatControls(entries); err != nil {
		return nil, err
	}
	if err := s.declareAll(); err != nil {
		return nil, err
	}
	if err := s.initializeVariables(); err != nil {
		return nil, err
	}
	shader := &nir.Shader{PointerBits: s.pointerBits}
	shader.SetFloatMode(s.floatMode())
	kernels, err := s.declareKernels(entries, shader)
	if err != nil {
		return nil, err
	}

	whole := s.options.Entry == "" && (!s.options.OnlyReached || len(kernels) == 0)
	jobs := kernels
	if whole {
		jobs = s.allFunctions(kernels)
	}
	if err := s.buildReached(ctx, jobs); err != nil {
		return nil, err
	}
	if whole && len(s.refusals) > 0 {
		return nil, s.refusals[0] // though nothing uses it, it is part of the module
	}
	s.applyDefaults(kernels)
	s.assemble(shader, kernels)
	s.removePoison(shader)
	return shader, nil
}

// A job is one body to build: of a function as it is called, or as the kernel of an entry point.
type job struct {
	index  int // in Module.functions
	kernel *kernel
}

// allFunctions returns a job for each function. A kernel's is built a second time, in the form
// with parameters, only if something may call it.
func (s *scope) allFunctions(kernels []job) []job {
	jobs := slices.Grow(slices.Clone(kernels), len(s.functions))
	for i, fn := range s.functions {
		if len(kernels) == 0 || s.funcs[i].kernel == nil || s.isExported(fn.id) {
			jobs = append(jobs, job{index: i})
			s.funcs[i].queued = true
		}
	}
	if len(kernels) > 0 {
		slices.SortStableFunc(jobs, func(a, b job) int { return a.index - b.index })
	}
	return jobs
}

// buildReached does the given jobs, and then those for the functions that these reach, wave by wave.
func (s *scope) buildReached(ctx context.Context, jobs []job) error {
	var team []*translator // which lasts, as a chain of calls takes a wave for each link
	defer func() {
		for _, t := range team {
			t.release()
		}
	}()
	for {
		for _, i := range s.reached {
			if !s.funcs[i].queued {
				s.funcs[i].queued = true
				jobs = append(jobs, job{index: i})
			}
		}
		s.reached = s.reached[:0]
		if len(jobs) == 0 {
			return nil
		}
		workers := s.usefulWorkers(jobs)
		for len(team) < workers {
			team = append(team, s.newTranslator(ctx))
		}
		if err := s.buildAll(team[:workers], jobs); err != nil {
			return err
		}
		jobs = nil
	}
}

func (s *scope) usefulWorkers(jobs []job) int {
	// Below this much work for each, starting a goroutine costs more than it saves.
	const wordsPerWorker = 1 << 14
	words := 0
	for _, j := range jobs {
		words += int(s.functions[j.index].end - s.functions[j.index].start)
	}
	return max(1, min(s.options.Jobs, len(jobs), words/wordsPerWorker))
}

func (s *scope) buildAll(team []*translator, jobs []job) error {
	// Neighbours call each other and lie in the same cache lines, so a worker takes them in runs.
	runs := slices.Collect(slices.Chunk(jobs, 1+len(jobs)/(12*len(team))))
	var next atomic.Int64
	work := func(t *translator) error {
		for i := next.Add(1) - 1; i < int64(len(runs)); i = next.Add(1) - 1 {
			for _, j := range runs[i] {
				if err := t.build(j); err != nil {
					next.Store(int64(len(runs)))
					return err
				}
			}
		}
		return nil
	}
	if len(team) == 1 {
		return work(team[0])
	}
	s.wentParallel = true
	errs := make([]error, len(team))
	var group sync.WaitGroup
	for i := 1; i < len(team); i++ {
		group.Go(func() { errs[i] = work(team[i]) })
	}
	errs[0] = work(team[0])
	group.Wait()
	return errors.Join(errs...)
}

// assemble lists what was built in the module's order, whichever worker built it.
func (s *scope) assemble(shader *nir.Shader, kernels []job) {
	for _, j := range kernels {
		for _, arg := range j.kernel.args {
			shader.Vars = append(shader.Vars, arg.Var)
		}
	}
	if s.options.Entry == "" || s.options.AllVars {
		slices.SortFunc(s.variables, func(a, b programVariable) int { return a.offset - b.offset })
		for _, v := range s.variables {
			shader.Vars = append(shader.Vars, v.Variable)
		}
	}
	shader.Funcs = make([]*nir.Func, 0, len(s.funcs)+len(kernels)+len(s.imports))
	for i := range s.funcs {
		if k := s.funcs[i].kernel; k != nil {
			shader.Funcs = append(shader.Funcs, k.f)
		}
		if f := s.funcs[i].f.Load(); f != nil {
			shader.Funcs = append(shader.Funcs, f)
		}
	}
	shader.Collect()
}
