package launch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
)

// A source is the text of a launch file.
type source struct {
	name string
	text []byte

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
		s.offset, s.line, s.column = 0, 0, 0
	}
	passed := s.text[s.offset:offset]
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		s.line, s.column, passed = s.line+bytes.Count(passed, []byte{'\n'}), 0, passed[last+1:]
	}
	s.offset, s.column = offset, s.column+utf8.RuneCount(passed)
	return &fileError{s.name, s.line + 1, s.column + 1, message}
}

// A node is a JSON value that knows its place, which encoding/json would not tell. That package
// has checked the syntax, so walking the text needs no checks.
type node struct {
	*source
	start, end int
}

func (s *source) root() (node, error) {
	if json.Valid(s.text) {
		return s.valueAt(0), nil
	}
	// Python writes these two without quotes. Let them pass for numbers of the same length.
	masked := bytes.ReplaceAll(s.text, []byte("NaN"), []byte("111"))
	masked = bytes.ReplaceAll(masked, []byte("Infinity"), []byte("11111111"))
	err := json.Unmarshal(masked, new(json.RawMessage))
	if err == nil {
		return s.valueAt(0), nil
	}
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || strings.Contains(err.Error(), "end of JSON") {
		if len(bytes.TrimSpace(s.text)) == 0 {
			return node{}, s.errorAt(0, "the launch file is empty")
		}
		return node{}, s.errorAt(len(s.text), "the JSON is cut off")
	}
	offset, cause := max(int(syntax.Offset)-1, 0), err.Error()
	switch c := s.text[offset]; {
	case c == '/' || c == '#':
		cause = "it has no comments"
	case (c == ']' || c == '}') && bytes.HasSuffix(bytes.TrimSpace(s.text[:offset]), []byte(",")):
		cause = "no comma may follow the last item"
	}
	return node{}, s.errorAt(offset, "this is not JSON: "+cause)
}

// valueAt returns the value that comes next, or an empty node at the end of an array or object.
func (s *source) valueAt(at int) node {
	for isSeparator(s.text[at]) {
		at++
	}
	end := at
	for depth := 0; end < len(s.text); end++ {
		switch c := s.text[end]; {
		case c == '"':
			end = s.closingQuote(end)
		case c == '[' || c == '{':
			depth++
		case depth == 0 && (c == ']' || c == '}' || isSeparator(c)):
			return node{s, at, end}
		case c == ']' || c == '}':
			depth--
		}
	}
	return node{s, at, end}
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func (s *source) closingQuote(at int) int {
	for at++; s.text[at] != '"'; at++ {
		if s.text[at] == '\\' {
			at++
		}
	}
	return at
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
		for c := n.valueAt(n.start + 1); c.start < c.end && yield(c); {
			c = n.valueAt(c.end)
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
		for key := n.valueAt(n.start + 1); key.start < key.end; {
			value := n.valueAt(key.end)
			if !yield(key, value) {
				return
			}
			key = n.valueAt(value.end)
		}
	}
}

// word returns the content of a string, and any other value as it is written.
func (n node) word() string {
	raw := n.raw()
	if !n.is('"') {
		return string(raw)
	}
	var s string
	if bytes.IndexByte(raw, '\\') < 0 || json.Unmarshal(raw, &s) != nil {
		return string(raw[1 : len(raw)-1])
	}
	return s
}

// An object is a JSON object being read. It keeps the first error, so that its fields can be read
// one after another, and a field that is absent or wrong gives the zero value.
type object struct {
	node
	keys   []node
	fields map[string]node
	err    error
}

// object reads n as an object that may have the named fields. One that is null counts as absent.
func (n node) object(what string, names []string) *object {
	o := &object{node: n, fields: map[string]node{}}
	if !n.is('{') {
		o.check(n.want(what))
		return o
	}
	for key, value := range n.members() {
		name := key.word()
		switch {
		case o.err != nil || value.is('n'):
		case !slices.Contains(names, name):
			o.check(key.fail(fmt.Sprintf("%s has no field %.40q%s", what, name, diag.Hint(name, names))))
		case o.has(name):
			o.check(key.fail(fmt.Sprintf("the field %q is given twice", name)))
		default:
			o.keys, o.fields[name] = append(o.keys, key), value
		}
	}
	return o
}

func (o *object) check(err error) {
	if o.err == nil {
		o.err = err
	}
}

// reject reports a fault at n, unless there has been one.
func (o *object) reject(n node, message string) {
	if o.err == nil {
		o.err = n.fail(message)
	}
}

func (o *object) has(name string) bool {
	_, ok := o.fields[name]
	return ok
}

func (o *object) require(what string, names ...string) {
	for _, name := range names {
		if !o.has(name) {
			o.reject(o.node, fmt.Sprintf("%s needs the field %q", what, name))
		}
	}
}

func (o *object) string(name string) string {
	n, ok := o.fields[name]
	if ok && n.is('"') {
		return n.word()
	}
	if ok && o.err == nil {
		o.err = n.want("a string")
	}
	return ""
}

// choice returns the one of names that a field holds, in any letter case.
func (o *object) choice(name string, names []string) string {
	word := strings.TrimSpace(o.string(name))
	for _, known := range names {
		if strings.EqualFold(word, known) || strings.EqualFold(word, "CL_"+known) {
			return known
		}
	}
	if n, ok := o.fields[name]; ok {
		o.reject(n, fmt.Sprintf("no %s is named %.40q%s", name, word, diag.Hint(word, names)))
	}
	return ""
}

func (o *object) bool(name string) bool {
	n, ok := o.fields[name]
	if ok && !n.is('t') && !n.is('f') && o.err == nil {
		o.err = n.want("true or false")
	}
	return ok && n.is('t')
}

func (o *object) number(name string, least, most uint64) uint64 {
	if n, ok := o.fields[name]; ok {
		return o.numberIn(n, least, most)
	}
	return 0
}

func (o *object) numberIn(n node, least, most uint64) uint64 {
	number, negative, ok := parseInteger(n.word())
	if ok && !negative && least <= number && number <= most {
		return number
	}
	if o.err == nil {
		o.err = n.want(fmt.Sprintf("a whole number from %d to %d", least, most))
	}
	return 0
}

// dimensions reads one to three numbers.
func (o *object) dimensions(name string, least, most uint64) (sizes []uint64) {
	n, ok := o.fields[name]
	if !ok {
		return nil
	}
	for item := range n.items() {
		if sizes = append(sizes, o.numberIn(item, least, most)); len(sizes) > 3 {
			break
		}
	}
	if len(sizes) == 0 || len(sizes) > 3 {
		o.reject(n, fmt.Sprintf("%q takes 1 to 3 numbers", name))
	}
	return sizes
}
