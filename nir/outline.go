package nir

import "iter"

// An outlineStep is one line of a function's outline: a block, or a bracket of its tree.
type outlineStep struct {
	kind  outlineKind
	depth int
	block uint32

	// Where the structure leads from a block; 0 where it leads nowhere.
	fallsTo, breaksTo, continuesTo uint32
	arms                           [2]uint32 // of the if that follows
}

type outlineKind uint8

const (
	outlineBlock outlineKind = iota
	outlineIf
	outlineElse
	outlineLoop
	outlineEnd
)

// An outlineList is a list of nodes that is being walked.
type outlineList struct {
	rest, otherwise                []Node
	isThen                         bool
	fallsTo, breaksTo, continuesTo uint32
}

func leadingBlock(nodes []Node) uint32 {
	if len(nodes) == 0 || nodes[0].Kind != NodeBlock {
		return 0
	}
	return nodes[0].Block.id
}

// outline flattens a tree, which may be malformed, without recursion.
func outline(tree []Node) iter.Seq[outlineStep] {
	return func(yield func(outlineStep) bool) {
		for stack := []outlineList{{rest: tree}}; len(stack) > 1 || len(stack[0].rest) > 0; {
			depth := len(stack) - 1
			list := &stack[depth]
			var step outlineStep
			switch {
			case len(list.rest) > 0:
				var inner outlineList
				if step, inner = list.next(depth); step.kind != outlineBlock {
					stack = append(stack, inner)
				}
			case list.isThen:
				step, list.rest, list.isThen = outlineStep{kind: outlineElse, depth: depth - 1}, list.otherwise, false
			default:
				step, stack = outlineStep{kind: outlineEnd, depth: depth - 1}, stack[:depth]
			}
			if !yield(step) {
				return
			}
		}
	}
}

// next takes one node from l. For an if or a loop it also returns the list to descend into.
func (l *outlineList) next(depth int) (outlineStep, outlineList) {
	n := &l.rest[0]
	l.rest = l.rest[1:]
	after := leadingBlock(l.rest)
	switch n.Kind {
	case NodeIf:
		return outlineStep{kind: outlineIf, depth: depth}, outlineList{n.Then, n.Else, true, after, l.breaksTo, l.continuesTo}
	case NodeLoop:
		header := leadingBlock(n.Body)
		return outlineStep{kind: outlineLoop, depth: depth}, outlineList{n.Body, nil, false, header, after, header}
	}
	step := outlineStep{depth: depth, block: n.Block.id, breaksTo: l.breaksTo, continuesTo: l.continuesTo}
	switch {
	case len(l.rest) == 0:
		step.fallsTo = l.fallsTo
	case l.rest[0].Kind == NodeIf:
		step.arms = [2]uint32{leadingBlock(l.rest[0].Then), leadingBlock(l.rest[0].Else)}
	case l.rest[0].Kind == NodeLoop:
		step.fallsTo = leadingBlock(l.rest[0].Body)
	}
	return step, outlineList{}
}

// appendOutline appends the steps of f's tree or, if it has none that holds each block once, its blocks.
func (f *Func) appendOutline(steps []outlineStep) (_ []outlineStep, structured bool) {
	start := len(steps)
	for b := range f.Blocks() {
		steps = append(steps, outlineStep{block: b.id})
	}
	if f.tree == nil {
		return steps, false
	}
	flat, seen, missing := len(steps), make([]bool, len(f.blocks)), len(steps)-start
	for step := range outline(f.tree) {
		if step.kind == outlineBlock {
			if !f.hasBlock(step.block) || seen[step.block] {
				return steps[:flat], false
			}
			seen[step.block] = true
			missing--
		}
		steps = append(steps, step)
	}
	if missing != 0 {
		return steps[:flat], false
	}
	return append(steps[:start], steps[flat:]...), true
}
