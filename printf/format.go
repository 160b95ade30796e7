package printf

import (
	"iter"
	"strings"
)

// maxField is the greatest width or precision, which bounds what one conversion may print.
// C promises only 4095 characters.
const maxField = 1 << 16

// A Conversion is a part of a format that prints one argument, like "%-8.3v4hlf".
type Conversion struct {
	// Start and End are its bounds in the format.
	Start, End int
	// Verb is one of "diouxXfFeEgGaAcsp".
	Verb byte
	// Lanes is the length of the vector that it prints, or 1.
	Lanes int

	flags     flags
	width     int
	precision int // -1 if there is none
	size      int // of a lane in bytes, by the length modifier; 0 if the argument decides
}

type flags uint8

// In the order of flagChars.
const (
	leftJustify flags = 1 << iota
	alwaysSign
	spaceForSign
	alternative
	zeroPad
)

const flagChars = "-+ #0"

// Conversions yields the conversions of a format, one for each argument that it consumes. "%%" is
// none. Nor is a specification that OpenCL C leaves undefined, which is printed as it stands.
func Conversions(format string) iter.Seq[Conversion] {
	return func(yield func(Conversion) bool) {
		for at := 0; ; {
			i := strings.IndexByte(format[at:], '%')
			if i < 0 {
				return
			}
			c, ok := parseConversion(format, at+i)
			if ok && !yield(c) {
				return
			}
			at = c.End
		}
	}
}

// parseConversion reads the specification whose '%' is at start. It sets End even if it fails.
func parseConversion(format string, start int) (c Conversion, ok bool) {
	s := scanner{format, start + 1}
	c = Conversion{Start: start, End: start + 1, Lanes: 1, precision: -1}
	if s.accept("%") {
		c.End++
		return c, false
	}
	for i := s.oneOf(flagChars); i >= 0; i = s.oneOf(flagChars) {
		c.flags |= 1 << i
	}
	c.width = s.number()
	if s.accept(".") {
		c.precision = s.number()
	}
	verbs := "diouxXfFeEgGaAcsp"
	if s.accept("v") {
		verbs = strings.TrimSuffix(verbs, "csp")
		c.Lanes = s.number()
		if !isVectorLength(c.Lanes) {
			return c, false
		}
	}
	c.size = s.length()
	i := s.oneOf(verbs)
	if i < 0 {
		return c, false
	}
	c.Verb = verbs[i]
	c.End = s.at
	return c, true
}

func isVectorLength(n int) bool { return n == 2 || n == 3 || n == 4 || n == 8 || n == 16 }

type scanner struct {
	text string
	at   int
}

func (s *scanner) accept(prefix string) bool {
	ok := strings.HasPrefix(s.text[s.at:], prefix)
	if ok {
		s.at += len(prefix)
	}
	return ok
}

// oneOf accepts any of chars and returns its position there, or else -1.
func (s *scanner) oneOf(chars string) int {
	if s.at == len(s.text) {
		return -1
	}
	i := strings.IndexByte(chars, s.text[s.at])
	if i >= 0 {
		s.at++
	}
	return i
}

// number accepts any digits. Their value saturates just above maxField.
func (s *scanner) number() (n int) {
	for digit := s.oneOf("0123456789"); digit >= 0; digit = s.oneOf("0123456789") {
		n = min(10*n+digit, maxField+1)
	}
	return n
}

// lengths lists the length modifiers, each before its own prefixes.
var lengths = [...]struct {
	text string
	size int
}{{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"t", 8}}

func (s *scanner) length() int {
	for _, l := range lengths {
		if s.accept(l.text) {
			return l.size
		}
	}
	return 0
}
