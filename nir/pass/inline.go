package pass

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
)

// inline leaves no call of a definition in the entry points, nor in the functions whose address is taken.
func inline(ctx context.Context, s *nir.Shader, o Options) error {
	return inlineInto(ctx, needsOf(s).roots, s.FloatMode(), o.Limits)
}

// inlineInto copies a function with one call site straight into its place. One with several is
// first finished and optimized, once. So the work is at most twice the size of the result,
// however deep the calls nest.
func inlineInto(ctx context.Context, roots []*nir.Func, mode nir.FloatMode, limits nir.Limits) error {
	o := newOptimizer(ctx, mode)
	defer o.release()
	limit := limits.OrDefault().Instructions
	graph, err := affordableGraph(o, roots, limit)
	if err != nil {
		return err
	}
	work := int64(0) // is counted too, as optimizing can make a function larger than the estimate
	for _, n := range graph {
		n.measure()
		work -= n.size
		shared := n.sites > 1 || n.sites == 1 && n.root
		if len(n.calls) > 0 && (shared || n.root) {
			if work += n.total / 2; work > limit {
				return tooLarge(inlining, n.f, limit)
			}
			n.f.InlineCalls(int(n.total-n.size), func(*nir.Func) bool { return ctx.Err() == nil })
		}
		if shared {
			if err := n.finish(o); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// affordableGraph returns the call graph, unless inlining it would add more than limit instructions.
func affordableGraph(o *optimizer, roots []*nir.Func, limit int64) ([]*callNode, error) {
	graph, err := callGraph(roots)
	if err != nil || growthOf(graph) <= limit {
		return graph, err
	}
	for _, n := range graph { // unoptimized code can be ten times its true size
		if err := o.optimize(n.f); err != nil {
			return nil, err
		}
	}
	if graph, err = callGraph(roots); err != nil || growthOf(graph) <= limit {
		return graph, err
	}
	largest := slices.MaxFunc(graph, func(a, b *callNode) int { return cmp.Compare(a.total, b.total) })
	return nil, tooLarge(inlining, largest.f, limit)
}

const inlining = "inlining the calls of"

func tooLarge(work string, f *nir.Func, limit int64) error {
	return fmt.Errorf("%w: %s %s would add more than %d instructions (Limits.Instructions)", nir.ErrLimit, work, nameOf(f), limit)
}

// A callNode is a definition in the call graph.
type callNode struct {
	f     *nir.Func
	calls []*callNode // one for each call
	sites int         // the calls of it
	root  bool

	size, total int64 // in instructions, without and with its calls inlined

	entered, left bool // by the search
	next          int  // the call that the search follows next
}

// maxSize is where sizes saturate.
const maxSize = 1 << 60

func (n *callNode) measure() {
	n.total = n.size
	for _, callee := range n.calls {
		n.total = min(n.total+callee.total, maxSize)
	}
}

// growthOf returns how many more instructions the roots will have than all functions have now.
func growthOf(graph []*callNode) (growth int64) {
	for _, n := range graph {
		n.measure()
		if growth -= n.size; n.root {
			growth = min(growth+n.total, maxSize)
		}
	}
	return growth
}

// finish prepares a function to be copied many times.
func (n *callNode) finish(o *optimizer) error {
	if len(n.calls) > 0 || len(n.f.Locals()) > 0 { // else it has been optimized already, as a rule
		if err := o.optimize(n.f); err != nil {
			return err
		}
	}
	n.f.Compact()
	n.total = sizeOf(n.f)
	return nil
}

// callGraph returns the definitions that roots call, directly or not, each after those that it calls.
func callGraph(roots []*nir.Func) (graph []*callNode, err error) {
	nodes := map[*nir.Func]*callNode{}
	nodeOf := func(f *nir.Func) *callNode {
		if nodes[f] == nil {
			nodes[f] = &callNode{f: f}
		}
		return nodes[f]
	}
	var path []*callNode
	for _, f := range roots {
		if !f.HasBody() {
			continue
		}
		nodeOf(f).root = true
		for path = append(path, nodeOf(f)); len(path) > 0; {
			n := path[len(path)-1]
			if !n.entered {
				n.scan(nodeOf)
			}
			if n.next == len(n.calls) {
				if path = path[:len(path)-1]; !n.left {
					n.left, graph = true, append(graph, n)
				}
				continue
			}
			callee := n.calls[n.next]
			if n.next++; callee.entered && !callee.left {
				return nil, recursionError(path[slices.Index(path, callee):])
			}
			path = append(path, callee)
		}
	}
	return graph, nil
}

func (n *callNode) scan(nodeOf func(*nir.Func) *callNode) {
	n.entered, n.size = true, sizeOf(n.f)
	if len(n.f.Callees()) == 0 {
		return
	}
	for v := range n.f.Values() {
		if v.Op() == nir.Call && v.Callee().HasBody() {
			callee := nodeOf(v.Callee())
			n.calls = append(n.calls, callee)
			callee.sites++
		}
	}
}

// sizeOf counts instructions, a large switch or phi as several.
func sizeOf(f *nir.Func) (size int64) {
	const operandsPerInstruction = 8
	for b := range f.Blocks() {
		size += int64(b.NumSuccs() / operandsPerInstruction)
		for v := range b.Values() {
			size += int64(1 + v.NumSrcs()/operandsPerInstruction)
		}
	}
	return size
}

func recursionError(cycle []*callNode) error {
	const maxShown = 8
	var names []string
	for _, n := range cycle[:min(len(cycle), maxShown)] {
		names = append(names, nameOf(n.f))
	}
	if len(cycle) > maxShown {
		names = append(names, "...")
	}
	return fmt.Errorf("%w: recursion is not allowed: %s calls %s", nir.ErrInvalid, strings.Join(names, " calls "), names[0])
}

// nameOf names a function for a message.
func nameOf(f *nir.Func) string {
	if f.Name == "" {
		return "a function without a name"
	}
	return strconv.Quote(clc.Readable(f.Name))
}
