package pass

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A pipeline is a list of passes, some of which run only if there is a reason.
type pipeline []step

type step struct {
	pass string
	when func(*job.Job) bool // nil for always
}

func always(passes ...string) pipeline { return when(nil, passes...) }

func when(reason func(*job.Job) bool, passes ...string) (p pipeline) {
	for _, name := range passes {
		p = append(p, step{name, reason})
	}
	return p
}

func sequence(parts ...pipeline) pipeline { return slices.Concat(parts...) }

// Run applies the named passes in order. If a name is unknown it applies none.
func Run(ctx context.Context, s *nir.Shader, o Options, names ...string) error {
	for _, name := range names {
		if _, err := o.find(name); err != nil {
			return err
		}
	}
	return always(names...).run(ctx, s, o)
}

func (p pipeline) run(ctx context.Context, s *nir.Shader, o Options) error {
	s.FlushDenormals = s.FlushDenormals || o.Target.FlushDenormals
	j := job.New(job.Settings{Ctx: ctx, Shader: s, Target: o.Target, Limits: o.Limits, Workers: o.Jobs})
	defer j.Release()
	for _, step := range p {
		if step.when != nil && !step.when(j) {
			continue
		}
		if err := o.apply(j, step.pass); err != nil {
			return err
		}
	}
	return nil
}

// apply runs one pass, after those that give the shader the form that it needs.
func (o *Options) apply(j *job.Job, name string) error {
	p, err := o.find(name)
	if err != nil {
		return err
	}
	for _, property := range properties {
		if p.Needs&property.form == 0 || FormOf(j.Shader)&property.form != 0 {
			continue
		}
		if err := o.apply(j, property.pass); err != nil {
			return err
		}
	}
	if err := j.Ctx.Err(); err != nil {
		return err
	}

	var promised Form
	if o.Validate {
		promised = FormOf(j.Shader) & p.Keeps
	}
	start := time.Now()
	if err := p.run(j, o); err != nil {
		return err
	}
	if o.Timed != nil {
		o.Timed(name, time.Since(start))
	}
	if o.After != nil {
		o.After(name, j.Shader)
	}
	if o.Validate {
		return validate(j.Shader, name, promised)
	}
	return nil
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
