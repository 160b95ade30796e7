package nir

// Hints is what the source asks for the construct that a block begins. A pass may ignore them.
type Hints struct {
	// Unroll and UnrollCount are for the loop that the block heads. A count above 0 asks for that
	// many copies of the body in each iteration.
	Unroll      Hint
	UnrollCount uint8
	// Flatten is for the choice that ends the block: whether to run both arms and select.
	Flatten Hint
}

// A Hint asks for a transformation, or against it.
type Hint uint8

// The hints.
const (
	HintNone Hint = iota
	HintAlways
	HintNever
)

var hintEnum = enum{names: []string{"none", "always", "never"}}

// String returns the name that the text form uses.
func (h Hint) String() string { return hintEnum.format(uint32(h)) }

// Hints returns what the source asks for the loop that b heads, and for the choice that ends b.
func (b Block) Hints() Hints { return b.f.blocks[b.id].hints }

// SetHints changes what [Block.Hints] returns.
func (b Block) SetHints(h Hints) { b.f.blocks[b.id].hints = h }
