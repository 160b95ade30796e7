package nir

// A Variable is a named object in memory. One of [ModeFunction] is made by [Func.NewLocal] and
// belongs to that function; any other belongs to a [Shader].
type Variable struct {
	Name string // may be empty, and need not be unique
	Type *Type
	// Init is the first content. Without one, global memory starts as zeros and other memory
	// undefined. Local variables have none.
	Init *Constant
	// Offset is where the variable lies in its mode's block of memory, if Placed.
	Offset int64
	Mode   Mode
	Access Access
	Align  uint32 // in bytes, if more than its type needs; else 0
	// Set and Binding locate a Vulkan resource.
	Set, Binding uint32
	Linkage      Linkage
	Placed       bool

	slot uint32
}

// Alignment returns the alignment that v needs, in bytes.
func (v *Variable) Alignment() int { return max(int(v.Align), v.Type.Align()) }

// Index returns the place of a local variable in [Func.Locals], for use in side tables.
func (v *Variable) Index() int { return int(v.slot) }

// A Constant is the content of an object, as it lies in little-endian memory. It does not change
// once a variable refers to it.
type Constant struct {
	Bytes  []byte // may be shorter than the object; the rest is zeros
	Relocs []Reloc
}

// A Reloc is a pointer inside a [Constant], known only when memory has been laid out.
type Reloc struct {
	Offset  int64     // of the pointer in the constant
	Var     *Variable // what it points into, unless Func is set
	Func    *Func
	Addend  int64 // bytes past the start of Var
	Generic bool  // the pointer is converted to the generic mode
}

// Linkage says how a function or variable is known to other modules, by its name.
type Linkage uint8

// The kinds of linkage.
const (
	Internal Linkage = iota // not known
	Export                  // defined here for all
	Import                  // defined elsewhere
	LinkOnce                // defined here, and perhaps alike elsewhere
)

var linkageEnum = enum{names: []string{"internal", "export", "import", "linkonce"}}

// String returns the name that the text form uses.
func (l Linkage) String() string { return linkageEnum.format(uint32(l)) }
