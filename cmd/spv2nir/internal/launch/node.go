package launch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/spv2nir/spv2nir/nir"
)

// A source is the text of a launch file.
type source struct {
	name string
	text []byte
	// strict is text with a number of the same length for each NaN and Infinity, which Python
	// writes without quotes. The decoder finds the values in it, and they are then read from text.
	strict []byte

	// Where the last error was, so that a file full of errors is not counted through for each.
	offset, line, column int
}

// A fileError is a fault at a place in a launch file.
type fileError struct {
	name         string
	line, column int
	message      string
}

func (e *fileError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.name, e.line, e.column, e.message)
}

func (e *fileError) Unwrap() error { return nir.ErrInvalid }

func (s *source) errorAt(offset int, message string) error {
	if offset < s.offset {
		s.offset = 0
		s.line = 0
		s.column = 0
	}
	passed := s.text[s.offset:offset]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		s.line += bytes.Count(passed, []byte{'\n'})
		s.column = 0
		passed = passed[last+1:]
	}
	s.offset = offset
	s.column += utf8.RuneCount(passed)
	return &fileError{s.name, s.line + 1, s.column + 1, message}
}

// A node is a JSON value that knows its place. Its syntax has been checked.
type node struct {
	*source
	start, end int
}

// parseJSON returns the one value in the text of a file.
func parseJSON(name string, text []byte) (node, error) {
	s := &source{name: name, text: text, strict: text}
	for word, number := range map[string]string{"NaN": "111", "Infinity": "11111111"} {
		if bytes.Contains(text, []byte(word)) {
			s.strict = bytes.ReplaceAll(s.strict, []byte(word), []byte(number))
		}
	}
	whole := node{s, 0, len(text)}
	decoder := whole.decoder()
	root, err := whole.next(decoder)
	if err != nil {
		return node{}, s.syntaxError(err)
	}
	second, err := whole.next(decoder)
	switch {
	case err == nil:
		return node{}, second.fail("this is not JSON: several launches go in a list, between [ and ]")
	case !errors.Is(err, io.EOF):
		return node{}, s.syntaxError(err)
	}
	return root, nil
}

func (s *source) syntaxError(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF):
		return s.errorAt(0, "the launch file is empty")
	case !ok || errors.Is(err, io.ErrUnexpectedEOF) || syntax.ByteOffset >= int64(len(s.text)):
		return s.errorAt(len(s.text), "the JSON is cut off")
	}
	offset := int(syntax.ByteOffset)
	cause := syntax.Err.Error()
	switch c := s.text[offset]; {
	case c == '/' || c == '#':
		cause = "it has no comments"
	case (c == ']' || c == '}') && bytes.HasSuffix(bytes.TrimSpace(s.text[:offset]), []byte(",")):
		cause = "no comma may follow the last item"
	case c == 0:
		cause = "it may be UTF-16 without a byte-order mark; save it as UTF-8"
	}
	return s.errorAt(offset, "this is not JSON: "+cause)
}

// decoder returns one that reads n. It lets a repeated field pass, which an [object] reports.
func (n node) decoder() *jsontext.Decoder {
	text := bytes.NewBuffer(n.strict[n.start:n.end])
	return jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// next reads a value from the decoder of n.
func (n node) next(decoder *jsontext.Decoder) (node, error) {
	value, err := decoder.ReadValue()
	end := n.start + int(decoder.InputOffset())
	return node{n.source, end - len(value), end}, err
}

func (n node) raw() []byte { return n.text[n.start:n.end] }

func (n node) is(opener byte) bool { return n.text[n.start] == opener }

func (n node) fail(message string) error { return n.errorAt(n.start, message) }

func (n node) want(what string) error {
	found := fmt.Sprintf("%.30q", n.word())
	if n.is('[') {
		found = "a list"
	} else if n.is('{') {
		found = "an object"
	}
	return n.fail("expected " + what + ", found " + found)
}

// children yields the elements of an array, or an object's keys and values in turn.
func (n node) children() iter.Seq[node] {
	return func(yield func(node) bool) {
		decoder := n.decoder()
		if _, err := decoder.ReadToken(); err != nil {
			return
		}
		for {
			child, err := n.next(decoder) // which fails at the closing bracket
			if err != nil || !yield(child) {
				return
			}
		}
	}
}

// items yields the elements of an array, or any other value as the only one.
func (n node) items() iter.Seq[node] {
	if n.is('[') {
		return n.children()
	}
	return func(yield func(node) bool) { yield(n) }
}

func (n node) members() iter.Seq2[node, node] {
	return func(yield func(key, value node) bool) {
		var key node
		for child := range n.children() {
			if key.source == nil {
				key = child
				continue
			}
			if !yield(key, child) {
				return
			}
			key = node{}
		}
	}
}

// word returns the content of a string, and any other value as it is written.
func (n node) word() string {
	if !n.is('"') {
		return string(n.raw())
	}
	content, _ := jsontext.AppendUnquote(nil, n.raw()) // what is not UTF-8 becomes U+FFFD
	return string(content)
}
