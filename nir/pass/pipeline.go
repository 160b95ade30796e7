package pass

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/lower"
)

// A pipeline is a list of passes, some of which run only if there is a reason.
type pipeline []step

type step struct {
	pass string
	when reason
}

// A reason reports whether the job's present function needs a pass. A pass on the whole shader
// runs if any function does. The nil reason always holds.
type reason func(*job.Job) bool

func always(passes ...string) pipeline { return when(nil, passes...) }

func when(r reason, passes ...string) (p pipeline) {
	for _, name := range passes {
		p = append(p, step{name, r})
	}
	return p
}

func sequence(parts ...pipeline) pipeline { return slices.Concat(parts...) }

func (r reason) holdsForAny(j *job.Job) bool {
	return r == nil || slices.ContainsFunc(j.Shader.Funcs, func(f *nir.Func) bool {
		j.SetFunc(f)
		return f.HasBody() && r(j)
	})
}

// Run applies the named passes in order. If a name is unknown it applies none.
//
// No built-in pass brings back what the target lacks. Those that choose what to build consult
// [nir.Target.Computes]. If one has no choice, like "link" or "structurize", then each of the target's
// lowerings that had nothing to do before it and has work afterwards runs again.
func Run(ctx context.Context, s *nir.Shader, o Options, names ...string) error {
	if lower.Asked(&o.Target) != 0 {
		return runKeepingLowered(ctx, s, o, names)
	}
	return always(names...).run(ctx, s, o)
}

// A task is a step of one run of a pipeline.
type task struct {
	*Pass
	when    reason
	ran     atomic.Bool
	elapsed atomic.Int64 // in nanoseconds, if the passes are timed
}

func (p pipeline) run(ctx context.Context, s *nir.Shader, o Options) (err error) {
	tasks := make([]task, len(p))
	for i, step := range p {
		tasks[i].when = step.when
		tasks[i].Pass, err = o.find(step.pass)
		if err != nil {
			return err
		}
	}
	s.FlushDenormals = s.FlushDenormals || o.Target.FlushDenormals
	j := job.New(job.Settings{Ctx: ctx, Shader: s, Target: o.Target, Limits: o.Limits, Workers: o.Jobs})
	defer j.Release()
	if err := lower.CheckOps(j); err != nil {
		return err
	}
	for len(tasks) > 0 {
		stage := o.firstStage(tasks)
		if err := o.apply(j, stage); err != nil {
			return err
		}
		tasks = tasks[len(stage):]
	}
	return nil
}

// firstStage returns the tasks that come before workers must next wait for each other. A function
// goes through a row of passes on functions without regard to the others, unless the shader is looked at in between.
func (o *Options) firstStage(tasks []task) []task {
	n := 1
	if o.After == nil && !o.Validate && tasks[0].runFunc != nil {
		for n < len(tasks) && tasks[n].runFunc != nil && tasks[n].Needs == 0 {
			n++
		}
	}
	return tasks[:n]
}

// apply runs a stage, after the passes that give the shader the form that it needs.
func (o *Options) apply(j *job.Job, stage []task) error {
	first := &stage[0]
	if first.runFunc == nil && !first.when.holdsForAny(j) {
		return nil
	}
	if err := o.establish(j, first.Needs); err != nil {
		return err
	}
	var promised Form
	if o.Validate {
		promised = FormOf(j.Shader) & first.Keeps
	}
	if err := o.runStage(j, stage); err != nil {
		return err
	}
	for i := range stage {
		o.report(j.Shader, &stage[i])
	}
	if o.Validate && first.ran.Load() {
		return validate(j.Shader, first.Name, promised)
	}
	return nil
}

// establish gives the shader those properties of a form that it lacks.
func (o *Options) establish(j *job.Job, form Form) error {
	for _, property := range properties {
		if form&property.form == 0 || FormOf(j.Shader)&property.form != 0 {
			continue
		}
		p, err := o.find(property.pass)
		if err != nil {
			return err
		}
		if err := o.apply(j, []task{{Pass: p}}); err != nil {
			return err
		}
	}
	return j.Ctx.Err()
}

func (o *Options) runStage(j *job.Job, stage []task) (err error) {
	if t := &stage[0]; t.runFunc == nil {
		o.measure(t, func() { err = t.run(j, o) })
		return err
	}
	return j.EachFunc(func(f *nir.Func, j *job.Job) (changed bool) {
		before := f.Revision()
		for i := 0; i < len(stage) && !j.Cancelled(); i++ {
			j.Begin(f)
			if t := &stage[i]; t.when == nil || t.when(j) {
				o.measure(t, func() { t.runFunc(f, j) })
			}
		}
		return f.Revision() != before
	})
}

func (o *Options) measure(t *task, work func()) {
	t.ran.Store(true)
	if o.Timed == nil {
		work()
		return
	}
	start := time.Now()
	work()
	t.elapsed.Add(int64(time.Since(start)))
}

func (o *Options) report(s *nir.Shader, t *task) {
	if o.Timed != nil && t.ran.Load() {
		o.Timed(t.Name, time.Duration(t.elapsed.Load()))
	}
	if o.After != nil && t.ran.Load() {
		o.After(t.Name, s)
	}
}

func validate(s *nir.Shader, pass string, promised Form) error {
	if err := s.Validate(); err != nil {
		return fmt.Errorf("after the pass %s: %w", pass, err)
	}
	if lost := promised &^ FormOf(s); lost != 0 {
		return fmt.Errorf("after the pass %s: %w IR: it is no longer %v", pass, nir.ErrInvalid, lost)
	}
	return nil
}
