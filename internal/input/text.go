package input

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns a copy of data without its byte-order mark, and in UTF-8 if the mark says UTF-16,
// which is what Windows PowerShell writes.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // neither of which fails
	return text
}
