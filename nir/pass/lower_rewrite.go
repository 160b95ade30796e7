package pass

import (
	"context"

	"github.com/spv2nir/spv2nir/nir"
)

// A rewriter replaces the instructions of one function by several each, until the work is
// cancelled or the shader has grown by as much as it may.
type rewriter struct {
	ctx   context.Context
	f     *nir.Func
	limit int64
	end   int64 // the value bound of f at which the limit is reached
	err   error
}

func rewriteAll(ctx context.Context, s *nir.Shader, o Options, rewrite func(*rewriter)) error {
	r := rewriter{ctx: ctx, limit: o.Limits.OrDefault().Instructions}
	room := r.limit
	for _, f := range s.Funcs {
		if !f.HasBody() {
			continue
		}
		r.f, r.end = f, int64(f.ValueBound())+min(room, 1<<40)
		if rewrite(&r); r.stopped() {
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
		r.err = tooLarge("lowering", r.f, r.limit)
	default:
		r.err = r.ctx.Err()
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
