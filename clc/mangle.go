package clc

import (
	"slices"
	"strconv"
	"strings"
)

// A component is a part of a type that the Itanium ABI spells once and then refers to by number.
type component struct {
	Type
	// pointee makes this the qualified type that Type points to. To clang, private is a
	// qualifier too, so it takes a number although it is not spelled.
	pointee bool
}

// inner returns the component that c wraps, if any.
func (c component) inner() (component, bool) {
	switch {
	case c.pointee:
		return component{Type: c.Elem()}, true
	case c.Pointer:
		return component{c.Type, true}, true
	case c.Atomic:
		c.Atomic = false
	case c.Lanes != 0:
		c.Lanes = 0
	default:
		return component{}, false
	}
	return c, true
}

// Mangle returns the symbol that clang gives s on SPIR targets.
func (s Signature) Mangle() string {
	var room [64]byte
	var seenRoom [8]component
	name, seen := appendName(append(room[:0], "_Z"...), s.Name), seenRoom[:0]
	for _, p := range s.Params {
		name, seen = appendComponent(name, seen, component{Type: p})
	}
	if len(s.Params) == 0 {
		name = append(name, bases[Void].code...)
	}
	return string(name)
}

func appendName(text []byte, name string) []byte {
	return append(strconv.AppendInt(text, int64(len(name)), 10), name...)
}

func appendComponent(text []byte, seen []component, c component) ([]byte, []component) {
	if i := slices.Index(seen, c); i >= 0 {
		return appendSubstitution(text, i), seen
	}
	switch {
	case c.pointee:
		text = appendQualifiers(text, c.Type)
	case c.Pointer:
		text = append(text, 'P')
	case c.Atomic:
		text = append(text, atomicQualifier...)
	case c.Lanes != 0:
		text = append(strconv.AppendInt(append(text, "Dv"...), int64(c.Lanes), 10), '_')
	case c.Base == Named:
		text = appendName(text, c.Name)
	default:
		return append(text, bases[c.Base].code...), seen
	}
	if inner, ok := c.inner(); ok {
		text, seen = appendComponent(text, seen, inner)
	}
	return text, append(seen, c)
}

const (
	atomicQualifier = "U7_Atomic"
	spaceQualifier  = "U3AS"
)

func appendQualifiers(text []byte, t Type) []byte {
	if t.Space != Private {
		text = append(append(text, spaceQualifier...), '0'+byte(t.Space))
	}
	if t.Volatile {
		text = append(text, 'V')
	}
	if t.Const {
		text = append(text, 'K')
	}
	return text
}

// appendSubstitution refers to the i'th component: S_, S0_, S1_ and so on in base 36.
func appendSubstitution(text []byte, i int) []byte {
	text = append(text, 'S')
	if i > 0 {
		text = append(text, strings.ToUpper(strconv.FormatInt(int64(i-1), 36))...)
	}
	return append(text, '_')
}
