package nir

// A Node is one element of structured control flow: a tree laid over a function's blocks.
type Node struct {
	Kind  NodeKind
	Block Block  // of a NodeBlock
	Then  []Node // of a NodeIf
	Else  []Node // of a NodeIf
	Body  []Node // of a NodeLoop
}

// NodeKind tells the sorts of [Node] apart.
type NodeKind uint8

// The kinds of node. As in NIR, a list of nodes begins and ends with a block, and has one between
// any two other nodes.
const (
	// NodeBlock is one block. Its jump falls through to what comes next, or breaks or continues the nearest loop.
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

func cloneNodes(nodes []Node, to *Func) []Node {
	if nodes == nil {
		return nil
	}
	clones := make([]Node, len(nodes))
	for i, n := range nodes {
		clones[i] = Node{n.Kind, to.block(n.Block.id), cloneNodes(n.Then, to), cloneNodes(n.Else, to), cloneNodes(n.Body, to)}
	}
	return clones
}
