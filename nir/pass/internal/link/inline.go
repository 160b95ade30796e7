package link

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/side"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/opt"
)

// Inline leaves no call of a definition in the entry points, nor in the functions whose address is taken.
func Inline(j *job.Job) error { return inlineInto(j, needsOf(j.Shader).roots, opt.Optimize) }

// InlineCombined is [Inline] for a pipeline that will combine. It does so before a function is
// copied to several places, which leaves all later passes less to look at.
func InlineCombined(j *job.Job) error { return inlineInto(j, needsOf(j.Shader).roots, opt.Combine) }

// inlineInto copies a function with one call site straight into its place. One with several is
// first finished and improved, once. So the work is at most twice the size of the result,
// however deep the calls nest. Functions of one height do not call each other, so workers share them.
func inlineInto(j *job.Job, roots []*nir.Func, improve job.FuncPass) error {
	graph, err := affordableGraph(j, roots)
	if err != nil {
		return err
	}
	work := int64(0) // is counted too, as optimizing can make a function larger than the estimate
	for _, level := range byHeight(graph) {
		size := int64(0)
		for _, n := range level {
			n.measure()
			size += n.total
			work -= n.size
			if !n.takesCallees() {
				continue
			}
			work += n.total / 2
			if work > j.Limits.Instructions {
				return j.TooLarge(inlining, n.f)
			}
		}
		err := j.Share(len(level), int(min(size, math.MaxInt32)), func(i int, j *job.Job) { level[i].finish(j, improve) })
		if err != nil {
			return err
		}
	}
	return nil
}

// byHeight groups the functions by their longest chain of calls, the leaves first.
func byHeight(graph []*callNode) (levels [][]*callNode) {
	for _, n := range graph {
		for _, callee := range n.calls {
			n.height = max(n.height, callee.height+1)
		}
		levels = side.Extended(levels, n.height+1)
		levels[n.height] = append(levels[n.height], n)
	}
	return levels
}

// affordableGraph returns the call graph, unless inlining it would add more instructions than the limit allows.
func affordableGraph(j *job.Job, roots []*nir.Func) ([]*callNode, error) {
	limit := j.Limits.Instructions
	graph, err := callGraph(roots)
	if err != nil || growthOf(graph) <= limit {
		return graph, err
	}
	for _, n := range graph { // unoptimized code can be ten times its true size
		if err := optimize(j, n.f); err != nil {
			return nil, err
		}
	}
	graph, err = callGraph(roots)
	if err != nil || growthOf(graph) <= limit {
		return graph, err
	}
	largest := slices.MaxFunc(graph, func(a, b *callNode) int { return cmp.Compare(a.total, b.total) })
	return nil, j.TooLarge(inlining, largest.f)
}

const inlining = "inlining the calls of"

func optimize(j *job.Job, f *nir.Func) error {
	j.Begin(f)
	opt.Optimize(f, j)
	return j.Ctx.Err()
}

// CheckRecursion refuses functions that call themselves, directly or not.
func CheckRecursion(funcs []*nir.Func) error {
	_, err := callGraph(funcs)
	return err
}

// A callNode is a definition in the call graph.
type callNode struct {
	f     *nir.Func
	calls []*callNode // one for each call
	sites int         // the calls of it
	root  bool

	height int // the calls in the longest chain from it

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
		growth -= n.size
		if n.root {
			growth = min(growth+n.total, maxSize)
		}
	}
	return growth
}

// isShared reports whether the function's code will stand in several places.
func (n *callNode) isShared() bool { return n.sites > 1 || n.sites == 1 && n.root }

// takesCallees reports whether its calls are inlined into it, and not into a copy of it.
func (n *callNode) takesCallees() bool { return len(n.calls) > 0 && (n.isShared() || n.root) }

// finish makes a function ready for its callers.
func (n *callNode) finish(j *job.Job, improve job.FuncPass) {
	if n.takesCallees() {
		n.f.InlineCalls(int(n.total-n.size), func(*nir.Func) bool { return !j.Cancelled() })
	}
	if !n.isShared() || j.Cancelled() {
		return
	}
	if len(n.calls) > 0 || len(n.f.Locals()) > 0 { // else it has been optimized already, as a rule
		j.Begin(n.f)
		improve(n.f, j)
	}
	if !j.Cancelled() {
		n.f.Compact()
		n.total = sizeOf(n.f)
	}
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
				path = path[:len(path)-1]
				if !n.left {
					n.left = true
					graph = append(graph, n)
				}
				continue
			}
			callee := n.calls[n.next]
			n.next++
			if callee.entered && !callee.left {
				return nil, recursionError(path[slices.Index(path, callee):])
			}
			path = append(path, callee)
		}
	}
	return graph, nil
}

func (n *callNode) scan(nodeOf func(*nir.Func) *callNode) {
	n.entered = true
	n.size = sizeOf(n.f)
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
		names = append(names, job.NameOf(n.f))
	}
	if len(cycle) > maxShown {
		names = append(names, "...")
	}
	return fmt.Errorf("%w: recursion is not allowed: %s calls %s", nir.ErrInvalid, strings.Join(names, " calls "), names[0])
}
