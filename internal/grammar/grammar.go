// Package grammar is the SPIR-V grammar as tables: the name and operands of every instruction and
// enumerant. The reader checks and prints by them, and the assembler parses by them.
package grammar

// Kind is a kind of operand: an id, a literal, a pair or one of the enumerations.
type Kind uint8

// Category says how the operands of a kind are encoded.
type Category uint8

// The categories. A ValueEnum holds one enumerant and a BitEnum a set of them.
const (
	ID Category = iota
	Literal
	Composite
	ValueEnum
	BitEnum
)

// Count says how often an operand occurs.
type Count uint8

// The counts.
const (
	Once Count = iota
	Optional
	Repeated
)

// Operand is one place in an instruction, or one parameter of an enumerant.
type Operand struct {
	Kind  Kind
	Count Count
}

// Entry is a numbered name that operands follow: an instruction or an enumerant.
type Entry struct {
	Value    uint32
	Name     string
	Operands []Operand
}

// Table lists entries by rising value. Aliases follow the entry that has the preferred name.
type Table []Entry

// Find returns the entry with the given value, or nil.
func (t Table) Find(value uint32) *Entry {
	if i := uint(value); i < uint(len(t)) && t[i].Value == value && (i == 0 || t[i-1].Value != value) {
		return &t[i] // most tables begin without gaps
	}
	// Every decoration of a module is looked up, and slices.BinarySearchFunc would copy each entry.
	low, high := 0, len(t)
	for low < high {
		if middle := int(uint(low+high) / 2); t[middle].Value < value {
			low = middle + 1
		} else {
			high = middle
		}
	}
	if low == len(t) || t[low].Value != value {
		return nil
	}
	return &t[low]
}

// KindInfo describes a kind of operand.
type KindInfo struct {
	Name          string
	Category      Category
	HasParameters bool // some enumerant has operands
	Enumerants    Table
}

// Info describes k.
func (k Kind) Info() *KindInfo { return &Kinds[k] }
