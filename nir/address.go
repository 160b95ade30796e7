package nir

// AddressFormats says how a target represents an address in each space.
// The zero value asks for the default formats.
type AddressFormats struct {
	// Global serves global and constant memory, Shared local memory, and Scratch private memory.
	Global, Shared, Scratch AddressFormat
	// Buffer serves Vulkan's uniform and storage buffers.
	Buffer AddressFormat
	// Generic serves pointers whose space is known only at run time.
	Generic AddressFormat
}

// An AddressFormat is one way to represent an address.
type AddressFormat uint8

// The address formats.
const (
	AddressDefault     AddressFormat = iota // the usual one for the space and the pointer size
	AddressGlobal32                         // a flat 32-bit address
	AddressGlobal64                         // a flat 64-bit address
	AddressOffset32                         // a 32-bit offset into the space's block
	AddressIndexOffset                      // a buffer's index and a 32-bit offset into it
	AddressTagged                           // an address whose top two bits name its space
)

var addressFormatEnum = enum{names: []string{"default", "global32", "global64", "offset32", "index_offset", "tagged"}}

// String returns the name that the text form uses.
func (a AddressFormat) String() string { return addressFormatEnum.format(uint32(a)) }
