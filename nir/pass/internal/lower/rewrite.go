// Package lower has the passes that rewrite a shader into what a back end can take.
package lower

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A rewriter replaces the instructions of one function by several each, until the work is
// cancelled or the shader has grown by as much as it may.
type rewriter struct {
	j   *job.Job
	f   *nir.Func
	end int64 // the value bound of f at which the limit is reached
	err error
}

func rewriteAll(j *job.Job, rewrite func(*rewriter)) error {
	r := rewriter{j: j}
	room := j.Limits.Instructions
	for _, f := range j.Shader.Funcs {
		if !f.HasBody() {
			continue
		}
		r.f = f
		r.end = int64(f.ValueBound()) + min(room, 1<<40)
		j.Begin(f)
		rewrite(&r)
		if r.stopped() {
			return r.err
		}
		room = r.end - int64(f.ValueBound())
	}
	return nil
}

func (r *rewriter) stopped() bool {
	switch {
	case r.err != nil:
	case int64(r.f.ValueBound()) > r.end:
		r.err = r.j.TooLarge("lowering", r.f)
	default:
		r.err = r.j.Ctx.Err()
	}
	return r.err != nil
}

// each replaces the instructions that match by what lower builds in their place. That is exact
// arithmetic, for the lowerings count on each rounding.
func (r *rewriter) each(match func(nir.Value) bool, lower func(*nir.Builder, nir.Value) nir.Value) {
	var b nir.Builder
	for v := range r.f.Values() {
		if !match(v) {
			continue
		}
		if r.stopped() {
			return
		}
		b = *nir.Before(v)
		b.Flags = nir.Exact
		v.ReplaceWith(lower(&b, v))
	}
}

// switches makes each switch on a value whose size matches switch on 32 bits. The callback
// returns the new value, and may renumber the cases.
func (r *rewriter) switches(match func(bits int) bool, lower func(*nir.Builder, nir.Value, []nir.Case) nir.Value) {
	for block := range r.f.Blocks() {
		v := block.Terminator()
		if v.Op() != nir.Switch || !match(v.Src(0).Bits()) {
			continue
		}
		cases := make([]nir.Case, v.NumCases())
		for i := range cases {
			cases[i] = v.Case(i)
		}
		b := nir.Before(v)
		b.Switch(lower(b, v.Src(0), cases), block.Succ(0), cases...)
		v.Remove()
	}
}
