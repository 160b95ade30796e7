package diag

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Quote returns name as it is if all of it is printable, and else as a quoted Go string.
// This keeps a name from a module from acting on a terminal.
func Quote(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return name
}
