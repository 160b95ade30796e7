package openclc

import (
	"fmt"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// roots lists the functions that are written whether or not anything calls them.
func (p *program) roots() []*nir.Func {
	roots := slices.Clone(p.exports)
	for _, e := range p.Entries {
		roots = append(roots, e.Func)
	}
	return roots
}

// calleesOf lists the callee of each call in f.
func calleesOf(f *nir.Func) (callees []*nir.Func) {
	for v := range f.Values() {
		if v.Op() == nir.Call {
			callees = append(callees, v.Callee())
		}
	}
	return callees
}

// keepReached makes Funcs the functions that the roots call, in the postorder of a depth-first
// search. A function that is met again while it is on the search's path is recursive.
func (p *program) keepReached() error {
	type visit struct {
		f       *nir.Func
		callees []*nir.Func // those still to be looked at
	}
	var order []*nir.Func
	finished := map[*nir.Func]bool{} // false for those on the path
	path := []visit{{callees: p.roots()}}
	for {
		top := &path[len(path)-1]
		if len(top.callees) == 0 && top.f == nil {
			p.Funcs = order
			return nil
		}
		if len(top.callees) == 0 {
			finished[top.f] = true
			order = append(order, top.f)
			path = path[:len(path)-1]
			continue
		}
		callee := top.callees[0]
		top.callees = top.callees[1:]
		switch done, seen := finished[callee]; {
		case !seen:
			finished[callee] = false
			path = append(path, visit{callee, calleesOf(callee)})
		case !done:
			return fmt.Errorf("%w: the function %q may call itself, and OpenCL C has no recursion", nir.ErrUnsupported, callee.Name)
		}
	}
}

// unwrapKernels inlines the one call of a kernel that only passes its arguments on, as the Khronos
// translator's do, unless the callee has other callers.
func (p *program) unwrapKernels() {
	calls := map[*nir.Func]int{}
	for _, f := range p.Funcs {
		for _, callee := range calleesOf(f) {
			calls[callee]++
		}
	}
	for _, e := range p.Entries {
		callees := e.Func.Callees()
		if len(callees) == 1 && calls[callees[0]] == 1 && e.Func.Entry().NumSuccs() == 0 {
			wrapped := callees[0]
			e.Func.InlineCalls(wrapped.ValueBound(), func(callee *nir.Func) bool { return callee == wrapped })
		}
	}
}

// inline copies into their callers the functions that OpenCL C cannot have apart, and reports
// whether there were any. The driver decides about the others. If it matters where generic
// pointers point, the functions that pass them are inlined too where that is cheap, which settles most.
func (p *program) inline(limit int64) (changed bool, err error) {
	plan := p.planInlining(belongsToKernel)
	if plan.growth > limit {
		return false, fmt.Errorf("%w: inlining the functions that use local memory or images would add more than %d instructions (Limits.Instructions)",
			nir.LimitInstructions, limit)
	}
	if !p.has[genericSpace] || slices.ContainsFunc(p.Funcs, asksForSpace) {
		const cheap = 4 // times the program's size
		wider := p.planInlining(func(f *nir.Func) bool { return belongsToKernel(f) || passesGenericPointers(f) })
		if wider.growth <= min(limit, cheap*wider.size) {
			plan = wider
		}
	}
	for _, f := range plan.callers {
		f.InlineCalls(0, func(callee *nir.Func) bool { return plan.inlined[callee] })
	}
	return len(plan.callers) > 0, nil
}

// An inliningPlan says which functions are inlined, and into which of those that remain.
type inliningPlan struct {
	inlined      map[*nir.Func]bool
	callers      []*nir.Func
	size, growth int64 // in instructions
}

// planInlining inlines the chosen functions, and all that call them, up to the roots.
func (p *program) planInlining(chosen func(*nir.Func) bool) inliningPlan {
	const huge = 1 << 60
	plan := inliningPlan{inlined: map[*nir.Func]bool{}}
	sizes := map[*nir.Func]int64{} // with the inlined callees
	gains := map[*nir.Func]bool{}
	for _, f := range p.Funcs {
		sizes[f] = int64(f.ValueBound())
		plan.size += sizes[f]
		for _, callee := range calleesOf(f) {
			if plan.inlined[callee] {
				sizes[f] = min(sizes[f]+sizes[callee], huge)
				gains[f] = true
			}
		}
		plan.inlined[f] = f.HasBody() && (gains[f] || chosen(f))
	}
	for _, f := range p.roots() {
		if gains[f] {
			gains[f] = false // several entry points may share it
			plan.callers = append(plan.callers, f)
			plan.growth = min(plan.growth+sizes[f]-int64(f.ValueBound()), huge)
		}
	}
	return plan
}

// belongsToKernel reports whether f uses a variable that only a kernel can declare, or passes an
// image or a sampler, which OpenCL C cannot keep in memory or in a pair.
func belongsToKernel(f *nir.Func) bool {
	if hasInSignature(f, func(t *nir.Type) bool { return t.Scalar().Kind() == nir.KindOpaque }) {
		return true
	}
	for v := range f.Values() {
		if v.Op() == nir.DerefVar && isKernelScope(v.Var()) || v.Op().IsDeref() && isHandle(v.Type().Scalar()) {
			return true
		}
	}
	return false
}

func asksForSpace(f *nir.Func) bool {
	for v := range f.Values() {
		if v.Op() == nir.DerefModeIs {
			return true
		}
	}
	return false
}

func passesGenericPointers(f *nir.Func) bool {
	return hasInSignature(f, func(t *nir.Type) bool { return t.Mode() == nir.ModeGeneric })
}

func hasInSignature(f *nir.Func, matches func(*nir.Type) bool) bool {
	return f.Result != nil && matches(f.Result) || slices.ContainsFunc(f.Params, func(p nir.Param) bool { return matches(p.Type) })
}
