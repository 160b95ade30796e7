// Package quote keeps names from a module from acting on a terminal.
package quote

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// IfNeeded returns name as it is if all of it is printable, and else as a quoted Go string.
func IfNeeded(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
