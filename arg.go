package spv2nir

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
)

// An Arg describes one argument of a kernel.
type Arg struct {
	Name string // empty if the module does not say
	Kind ArgKind
	// TypeName is like "float4*", from the source if the module says, and else from Type.
	TypeName string
	// Qualifiers has those of "const", "restrict", "volatile" and "pipe" that apply, between spaces.
	Qualifiers string
	// Space is what a pointer points into, and zero for other arguments.
	Space  nir.Mode
	Access nir.Access

	// Offset, Size and Align place the argument in the block of all.
	Offset, Size int64
	Align        int
	// Type is that of a value, or of what a pointer points to or a pipe carries. It may be nil.
	Type *nir.Type
}

// An ArgKind says what a host passes for an argument.
type ArgKind uint8

// The kinds of argument.
const (
	ArgValue   ArgKind = iota // the bytes of a scalar, vector or struct
	ArgBuffer                 // a pointer to global or constant memory
	ArgLocal                  // the size of some local memory
	ArgImage                  // an image
	ArgSampler                // a sampler
	ArgPipe                   // a pipe
	ArgQueue                  // a device's command queue
)

var argKindNames = [...]string{"value", "buffer", "local", "image", "sampler", "pipe", "queue"}

// String returns the kind's name in lower case, without "Arg".
func (k ArgKind) String() string {
	if int(k) >= len(argKindNames) {
		return strconv.Itoa(int(k))
	}
	return argKindNames[k]
}

func describeArg(a nir.Arg) Arg {
	t := a.Var.Type
	arg := Arg{
		Name: a.Var.Name, Kind: argKindOf(t), Qualifiers: a.Qualifiers, Access: a.Var.Access,
		Offset: a.Var.Offset, Size: t.Size(), Align: a.Var.Alignment(), Type: a.Pointee,
	}
	typeName := t.String()
	switch {
	case arg.Kind == ArgValue:
		arg.Type = t
	case t.Kind() == nir.KindPointer && a.Pointee != nil:
		arg.Space = t.Mode()
		typeName = a.Pointee.String() + "*"
	case t.Kind() == nir.KindPointer:
		arg.Space = t.Mode()
		typeName = "void*"
	}
	// LLVM names a struct "struct.point".
	arg.TypeName = cmp.Or(a.TypeName, strings.Replace(typeName, "struct struct.", "struct ", 1))
	if a.TypeName == "" && a.Qualifiers == "" {
		arg.Qualifiers = impliedQualifiers(arg)
	}
	return arg
}

// impliedQualifiers stands in for the source's words, where the module has only their effects.
func impliedQualifiers(a Arg) string {
	if a.Kind == ArgPipe {
		return "pipe"
	}
	var words []string
	for i, access := range [...]nir.Access{nir.AccessNonWritable, nir.AccessRestrict, nir.AccessVolatile} {
		if a.Space != 0 && a.Access&access != 0 {
			words = append(words, [...]string{"const", "restrict", "volatile"}[i])
		}
	}
	return strings.Join(words, " ")
}

func argKindOf(t *nir.Type) ArgKind {
	switch t.Kind() {
	case nir.KindPointer:
		if t.Mode() == nir.ModeShared {
			return ArgLocal
		}
		return ArgBuffer
	case nir.KindOpaque:
		for kind := ArgImage; kind <= ArgQueue; kind++ {
			if strings.HasPrefix(t.Name(), kind.String()) {
				return kind
			}
		}
	}
	return ArgValue
}

// String returns the argument's declaration, much as in OpenCL C.
func (a Arg) String() string {
	before := strings.Replace(a.Qualifiers, "restrict", "", 1)
	words := []string{a.SpaceName(), diag.Quote(before), diag.Quote(a.TypeName)}
	if before != a.Qualifiers {
		words = append(words, "restrict")
	}
	return strings.Join(strings.Fields(strings.Join(append(words, diag.Quote(a.Name)), " ")), " ")
}

// SpaceName returns OpenCL C's word for Space, or nothing if the argument is no pointer.
func (a Arg) SpaceName() string {
	switch a.Space {
	case 0:
		return ""
	case nir.ModeShared:
		return "local"
	}
	return a.Space.String()
}
