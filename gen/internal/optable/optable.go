// Package optable describes every NIR operation, one row each. A row gives the operation its
// constant, builder method, validator rule and printed name and, for ALU operations, names the
// function in nir/alu that computes it.
//
// Each file holds one family of rows and registers it with [family].
package optable

import (
	"slices"
	"strings"
)

// A Family is a group of related operations, with the indices and enums that it introduces.
type Family struct {
	Name    string // names the generated file
	Needs   string // the nir constant for a feature that all its ops need
	Ops     []Op
	Indices []*Index
	Enums   []*Enum
}

var families []Family

// Families returns all families, in the order of their files' names.
func Families() []Family { return families }

// Ops returns all rows in the order of their numbers: by release, and within one by family.
func Ops() []Op {
	var ops []Op
	for _, f := range families {
		for _, op := range f.Ops {
			ops = append(ops, op.needs(f.Needs))
		}
	}
	slices.SortStableFunc(ops, func(a, b Op) int { return a.Since - b.Since })
	return ops
}

// family registers f, so that adding a family touches no other file.
func family(f Family) Family { //nolint:unparam // the result lets a var declaration make the call
	families = append(families, f)
	return f
}

// An Op is one row of the table.
type Op struct {
	Name string // of the Go constant and the builder method
	Text string // as printed
	Doc  string // completes the sentence "Name ..."
	Kind Kind
	// Since is the version of the stored forms that brought the op, or 0 for the first. It places
	// the op after all released ones, whose numbers never change.
	Since int

	Srcs    []Operand
	Rest    Operand // if named, any number of further sources
	Result  Operand // the zero Operand for none
	Indices []*Index
	Traits  Traits
	Flags   string // the nir constant that holds the flags it may carry

	Memory     Memory     // if left out, the worst that the traits allow
	Uniformity Uniformity // if left out, that of the sources for a pure op, and none for any other
	Cost       Cost
	Needs      []string // the nir constants for the features that a device must have

	Rule   string // a method of nir.Value with checks that the operands cannot express
	Custom bool   // the builder method is written by hand
}

// Eval names the function in nir/alu that computes an ALU op: its text in camel case.
func (op Op) Eval() string {
	words := strings.Split(op.Text, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// Kind sorts operations as NIR sorts instructions.
type Kind int

// The kinds. Intrinsic comes first, so that most rows need not name theirs.
const (
	Intrinsic Kind = iota
	ALU
	Deref
	Terminator
	Basic // constants, undef, phis and calls
)

// Traits tell passes what they may do with an operation. With none, it has side effects.
type Traits int

// The traits.
const (
	Removable    Traits = 1 << iota // may be deleted when its result is unused
	Reorderable                     // the result depends on the sources and indices alone
	Commutative                     // the first two sources may be swapped
	Convergent                      // talks to other work-items: never duplicate it or move it across a branch
	Conversion                      // the result's bit size is chosen freely
	OptionalDest                    // may have no result

	Pure = Removable | Reorderable
)

// Class says how an operand's bits are read.
type Class int

// The classes.
const (
	NoClass Class = iota
	Any           // any bit size, 1 included
	Int           // 8, 16, 32 or 64 bits
	Float         // 16, 32 or 64 bits
	Bool
	Pointer // the result of a deref instruction
)

// Sizes and lane counts that are not fixed numbers.
const (
	Same    = 0   // the same as every other operand that says so
	Address = 254 // the function's pointer size
	Free    = 255
)

// An Operand constrains one source or the result.
type Operand struct {
	Name        string
	Class       Class
	Bits, Lanes int
	Role        Role
}

func anyOf(name string) Operand   { return Operand{Name: name, Class: Any} }
func intOf(name string) Operand   { return Operand{Name: name, Class: Int} }
func floatOf(name string) Operand { return Operand{Name: name, Class: Float} }
func boolOf(name string) Operand  { return Operand{Name: name, Class: Bool, Bits: 1} }
func freeOf(name string) Operand  { return anyOf(name).bits(Free).lanes(Free) }
func int32Of(name string) Operand { return intOf(name).bits(32).lanes(1) }

// addressOf is an integer as wide as a pointer: a size, an address or the handle of an opaque object.
func addressOf(name string) Operand { return intOf(name).bits(Address).lanes(1) }

func derefOf(name string) Operand {
	return Operand{Name: name, Class: Pointer, Bits: Address, Lanes: 1}
}

func (o Operand) bits(n int) Operand  { o.Bits = n; return o }
func (o Operand) lanes(n int) Operand { o.Lanes = n; return o }

func srcs(operands ...Operand) []Operand { return operands }
func indices(list ...*Index) []*Index    { return list }

// An Index is a named constant operand. nir.Value gets an accessor of the same name.
type Index struct {
	Name string
	Text string
	Doc  string // completes the sentence "Name returns ..."
	Kind IndexKind
	Enum *Enum // for EnumIndex

	// Settable gives nir.Value a setter too.
	Settable bool
	// Optional leaves a settable index out of the builder methods, where it starts as zero.
	// So a released op can gain it. It must hold a number, a bool or an enum.
	Optional bool
}

func (index *Index) settable() *Index {
	index.Settable = true
	return index
}

// IndexKind says what an index holds.
type IndexKind int

// The kinds of index.
const (
	NumberIndex IndexKind = iota // a uint32
	BoolIndex
	EnumIndex
	OpIndex // an ALU op, as for a reduction
	TypeIndex
	VarIndex
	FuncIndex
	StringIndex
	PrintfIndex
	SignedIndex // an int32
)

// An Enum becomes a Go type with one constant for each case, named Name + the case's name.
type Enum struct {
	Name  string
	Doc   string // a whole sentence
	Set   bool   // the cases are bits, from 1 up; otherwise they count from 0
	Cases []Case
}

// A Case is one value of an Enum.
type Case struct{ Name, Text, Doc string }

func enumIndex(name, text, doc string, e *Enum) *Index {
	return &Index{Name: name, Text: text, Doc: doc, Kind: EnumIndex, Enum: e}
}
