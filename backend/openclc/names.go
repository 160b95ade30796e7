package openclc

import (
	"strconv"
	"strings"
)

// A module's name reaches the source only if it is an identifier that means nothing to OpenCL C, to
// a driver's headers or to this package. Any other is mended, and so is one that is taken.

// maxName keeps a kernel's name short enough for the drivers that name a file after it.
const maxName = 120

// A namespace gives out identifiers that differ from each other and from those of its outer one.
type namespace struct {
	outer *namespace
	taken map[string]bool
	next  int // the suffix of the next mended name
}

func newNamespace(outer *namespace) *namespace {
	n := &namespace{outer: outer, taken: map[string]bool{}}
	if outer != nil {
		n.next = outer.next
	}
	return n
}

func (n *namespace) isTaken(name string) bool {
	return n.taken[name] || n.outer != nil && n.outer.isTaken(name)
}

// reserve takes a name as it is, and reports whether it was free.
func (n *namespace) reserve(name string) bool {
	if n.isTaken(name) {
		return false
	}
	n.taken[name] = true
	return true
}

// claim returns name if it may be used, and else an identifier like it. Kind is a word for what
// it names, which begins an identifier that cannot begin as the name does.
func (n *namespace) claim(kind, name string) string {
	stem := identifierLike(name)
	if !isHarmless(stem) {
		stem = strings.TrimSuffix(kind+"_"+stem, "_")
	}
	if name != "" && n.reserve(stem) {
		return stem
	}
	for {
		n.next++
		numbered := stem + "_" + strconv.Itoa(n.next)
		if !isHarmless(numbered) {
			numbered = kind + "_" + numbered
		}
		if n.reserve(numbered) {
			return numbered
		}
	}
}

// identifierLike shortens name, and replaces each byte that no identifier has.
func identifierLike(name string) string {
	text := []byte(name[:min(len(name), maxName)])
	for i, c := range text {
		if !isIdentifierByte(c) {
			text[i] = '_'
		}
	}
	return string(text)
}

func isIdentifierByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// isLinkable reports whether a symbol can be declared under its own name, as a linker needs it.
// Unlike other names it may begin with an underscore, as a mangled one does.
func isLinkable(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || !isIdentifierByte(byte(r)) }) &&
		(strings.HasPrefix(name, "_Z") || isHarmless(name))
}

// stringLiteral quotes any bytes. An octal escape has three digits so that no digit after it joins
// it, and a question mark is escaped so that it begins no trigraph.
func stringLiteral(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '?':
			quoted = append(quoted, '\\', c)
		case c == '\n':
			quoted = append(quoted, `\n`...)
		case c < ' ' || c > '~':
			quoted = append(quoted, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
