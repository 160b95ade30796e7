package nir

import (
	"fmt"
	"iter"
)

// A Node is one element of structured control flow: a tree laid over a function's blocks.
//
// A list of nodes begins with a block, and has one before and after each if and loop. Only where
// control cannot get past one, as with an endless loop or an if whose arms both leave, does the
// list end with it. So no edge leads from a block with two successors to one with two predecessors.
//
// A tree is as deep as the input makes it. [Walk] and [Nest] take it apart and put it together without recursion.
type Node struct {
	Kind  NodeKind
	Block Block  // of a NodeBlock
	Then  []Node // of a NodeIf
	Else  []Node // of a NodeIf
	Body  []Node // of a NodeLoop
}

// NodeKind tells the sorts of [Node] apart.
type NodeKind uint8

// The kinds of node.
const (
	// NodeBlock is one block. Before an if it ends in a [Branch], and else it jumps to what comes
	// next. The last of a list may also break or continue the nearest loop, or leave the function.
	NodeBlock NodeKind = iota
	// NodeIf runs Then or Else, as the [Branch] that ends the block before it decides.
	NodeIf
	// NodeLoop repeats Body until a block breaks out, to the block after it.
	NodeLoop
)

// Tree returns f's structured control flow, or nil if it has none. Any change to blocks or terminators drops it.
func (f *Func) Tree() []Node { return f.tree }

// SetTree declares that f's blocks and terminators form the given tree. The validator checks that they do.
func (f *Func) SetTree(nodes []Node) { f.tree = nodes }

// A Step is one line of a tree that is written out like source code.
type Step struct {
	Kind StepKind
	// Block is the block of a StepBlock. For StepIf, StepBreak and StepContinue, [Walk] sets it to
	// the block whose terminator does that.
	Block Block
}

// StepKind tells the sorts of [Step] apart.
type StepKind uint8

// The kinds of step.
const (
	StepBlock    StepKind = iota // the instructions of a block
	StepIf                       // "if cond {"
	StepElse                     // "} else {"
	StepEndIf                    // "}"
	StepLoop                     // "loop {"
	StepEndLoop                  // "}"
	StepBreak                    // the block before jumps out of the nearest loop
	StepContinue                 // the block before jumps to the start of the nearest loop, from inside an if
)

// Walk yields the steps of a tree in source order.
func Walk(tree []Node) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		w := walker{open: []openList{{rest: tree}}}
		for len(w.open) > 0 {
			if step, ok := w.next(); ok && !yield(step) {
				return
			}
		}
	}
}

// A walker holds the lists that a walk is inside of, the innermost last.
type walker struct{ open []openList }

type openList struct {
	rest         []Node
	owner        *Node // nil for the function's own list
	closer       StepKind
	last         Block // the block just visited, until its terminator has been accounted for
	header, exit Block // of the nearest loop
}

func (w *walker) next() (step Step, ok bool) {
	list := &w.open[len(w.open)-1]
	last := list.last
	list.last = Block{}
	if len(list.rest) == 0 {
		if kind, ok := list.jumpKind(last); ok {
			return Step{kind, last}, true
		}
		return w.close(list)
	}
	n := &list.rest[0]
	list.rest = list.rest[1:]
	switch n.Kind {
	case NodeIf:
		w.open = append(w.open, openList{rest: n.Then, owner: n, closer: StepElse, header: list.header, exit: list.exit})
		return Step{StepIf, last}, true
	case NodeLoop:
		w.open = append(w.open, openList{rest: n.Body, owner: n, closer: StepEndLoop, header: leader(n.Body), exit: leader(list.rest)})
		return Step{Kind: StepLoop}, true
	}
	list.last = n.Block
	return Step{StepBlock, n.Block}, true
}

// jumpKind tells whether b, which ends the list, breaks or continues.
func (list *openList) jumpKind(b Block) (StepKind, bool) {
	switch {
	case !b.IsValid() || b.NumSuccs() != 1:
		return 0, false
	case b.Succ(0) == list.exit:
		return StepBreak, true
	}
	return StepContinue, b.Succ(0) == list.header && list.closer != StepEndLoop
}

func (w *walker) close(list *openList) (step Step, ok bool) {
	step.Kind = list.closer
	ok = list.owner != nil
	if step.Kind == StepElse {
		list.rest = list.owner.Else
		list.closer = StepEndIf
	} else {
		w.open = w.open[:len(w.open)-1]
	}
	return step, ok
}

// leader returns the block that a list begins with, or the zero Block.
func leader(nodes []Node) Block {
	if len(nodes) == 0 || nodes[0].Kind != NodeBlock {
		return Block{}
	}
	return nodes[0].Block
}

// Nest returns the tree that has the given steps. It passes over breaks and continues, which
// follow from the terminators. If the ifs and loops do not pair up, the error wraps [ErrInvalid].
func Nest(steps []Step) ([]Node, error) {
	count := 0
	for _, step := range steps {
		if step.Kind == StepBlock || step.Kind == StepIf || step.Kind == StepLoop {
			count++
		}
	}
	type opened struct {
		closer StepKind
		start  int
	}
	n := nester{nodes: make([]Node, count), free: count}
	open := make([]opened, 0, 16)
	for _, step := range steps {
		switch step.Kind {
		case StepBlock:
			n.push(NodeBlock).Block = step.Block
		case StepIf:
			n.push(NodeIf)
			open = append(open, opened{StepElse, n.used})
		case StepLoop:
			n.push(NodeLoop)
			open = append(open, opened{StepEndLoop, n.used})
		case StepElse, StepEndIf, StepEndLoop:
			if len(open) == 0 || open[len(open)-1].closer != step.Kind {
				return nil, fmt.Errorf("%w tree: an if or a loop is closed that is not open", ErrInvalid)
			}
			top := &open[len(open)-1]
			n.finish(top.start, step.Kind)
			if step.Kind == StepElse {
				top.closer = StepEndIf
			} else {
				open = open[:len(open)-1]
			}
		}
	}
	if len(open) > 0 {
		return nil, fmt.Errorf("%w tree: an if or a loop is not closed", ErrInvalid)
	}
	return n.nodes[:n.used:n.used], nil
}

// A nester keeps all lists in one allocation: the open ones as a stack at its start, the finished ones at its end.
type nester struct {
	nodes      []Node
	used, free int // the ends of the gap between them
}

func (n *nester) push(kind NodeKind) *Node {
	n.nodes[n.used] = Node{Kind: kind}
	n.used++
	return &n.nodes[n.used-1]
}

// finish hands the list that begins at start to the node before it.
func (n *nester) finish(start int, closer StepKind) {
	list := n.nodes[n.free-(n.used-start) : n.free : n.free]
	copy(list, n.nodes[start:n.used])
	n.used = start
	n.free -= len(list)
	switch owner := &n.nodes[start-1]; closer {
	case StepElse:
		owner.Then = list
	case StepEndIf:
		owner.Else = list
	default:
		owner.Body = list
	}
}

// mapTree returns a copy of a tree, with each block replaced.
func mapTree(tree []Node, replace func(Block) Block) []Node {
	if tree == nil {
		return nil
	}
	var steps []Step
	for step := range Walk(tree) {
		if step.Kind == StepBlock {
			step.Block = replace(step.Block)
		}
		steps = append(steps, step)
	}
	copied, err := Nest(steps)
	must(err)
	return copied
}

func cloneNodes(tree []Node, to *Func) []Node {
	return mapTree(tree, func(b Block) Block { return to.block(b.id) })
}
