package nir

import (
	"errors"
	"fmt"
)

// A placedList is a list of nodes with the blocks that it may jump to, as far as they exist.
type placedList struct {
	nodes        []Node
	after        Block // where its end falls through to
	header, exit Block // of the nearest loop
}

// A treeChecker walks a tree with a work list. Each list comes with the targets that its fall-through,
// break and continue must have, so every terminator is checked in constant time.
type treeChecker struct {
	f    *Func
	seen []bool // by block
	todo []placedList
}

// checkTree checks that f's tree, if it has one, holds each block once, and that every terminator
// does what the nesting says.
func (f *Func) checkTree() error {
	if f.tree == nil {
		return nil
	}
	if leader(f.tree) != f.Entry() {
		return &ValidationError{Func: f, Err: errors.New("the tree does not begin with the entry block")}
	}
	c := treeChecker{f: f, seen: make([]bool, f.BlockBound()), todo: []placedList{{nodes: f.tree}}}
	for len(c.todo) > 0 {
		list := c.todo[len(c.todo)-1]
		c.todo = c.todo[:len(c.todo)-1]
		if at, err := c.list(list); err != nil {
			return &ValidationError{Func: f, Block: at, Err: err}
		}
	}
	for b := range f.Blocks() {
		if !c.seen[b.id] {
			return &ValidationError{Func: f, Block: b, Err: errors.New("the tree lacks the block")}
		}
	}
	return nil
}

// list checks each block of a list together with the if or loop that follows it.
func (c *treeChecker) list(list placedList) (at Block, err error) {
	for rest := list.nodes; len(rest) > 0 && err == nil; {
		b := leader(rest)
		switch {
		case rest[0].Kind != NodeBlock:
			return at, errors.New("an if or a loop does not follow a block")
		case b.f != c.f || !b.IsValid():
			return at, errors.New("the tree holds a block that the function does not have")
		case c.seen[b.id]:
			return b, errors.New("the tree holds the block twice")
		}
		at = b
		rest = rest[1:]
		c.seen[b.id] = true
		switch {
		case len(rest) == 0:
			err = list.checkEnd(b)
		case rest[0].Kind == NodeBlock:
			err = checkEdges(b, Jump, rest)
		default:
			err = c.nested(b, &rest[0], placedList{nil, leader(rest[1:]), list.header, list.exit})
			rest = rest[1:]
		}
	}
	return at, err
}

// nested checks how b enters n, and queues n's lists.
func (c *treeChecker) nested(b Block, n *Node, around placedList) error {
	switch n.Kind {
	case NodeIf:
		then, otherwise := around, around
		then.nodes, otherwise.nodes = n.Then, n.Else
		c.todo = append(c.todo, otherwise, then)
		return checkEdges(b, Branch, n.Then, n.Else)
	case NodeLoop:
		c.todo = append(c.todo, placedList{nodes: n.Body, header: leader(n.Body), exit: around.after})
		return checkEdges(b, Jump, n.Body)
	}
	return errors.New("a node of an unknown kind follows the block")
}

// checkEdges checks that b ends in op, with an edge to the start of each list.
func checkEdges(b Block, op Op, lists ...[]Node) error {
	if got := b.Terminator().Op(); got != op {
		return fmt.Errorf("the block ends in %s where the tree needs %s", got, op)
	}
	for i, nodes := range lists {
		switch want := leader(nodes); {
		case want.f == nil:
			return errors.New("an arm or a loop body does not begin with a block")
		case b.Succ(i) != want:
			return fmt.Errorf("the block goes to %s where the tree goes to %s", b.Succ(i), want)
		}
	}
	return nil
}

func (list placedList) checkEnd(b Block) error {
	switch op := b.Terminator().Op(); {
	case b.NumSuccs() == 0:
		return nil
	case op != Jump:
		return fmt.Errorf("the block ends in %s, but no if follows it", op)
	}
	if to := b.Succ(0); to != list.after && to != list.header && to != list.exit {
		return fmt.Errorf("the jump to %s does not fall through, break or continue", to)
	}
	return nil
}
