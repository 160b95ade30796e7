package nir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A TextError says why [ParseText] refused its input, and where.
type TextError struct {
	Kind      error // [ErrInvalid], [ErrUnsupported] or [ErrLimit]
	Line, Col int   // from 1; a column counts characters
	Message   string

	limit Limit
}

func (e *TextError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Col, e.Message) }

// Unwrap returns the error's kind, or the [Limit] that was passed.
func (e *TextError) Unwrap() error {
	if e.limit != "" {
		return e.limit
	}
	return e.Kind
}

// A scanner reads the tokens that its caller asks for. It keeps the first error and from then on
// stands at the end of the text, so that callers need to check only where they use what they read.
type scanner struct {
	text   string
	at     int
	nested int // in brackets, a line break is a space
	err    *TextError
	long   map[string]string // what decl_string has declared
}

func (s *scanner) refuse(kind error, at int, format string, args ...any) {
	if s.err != nil {
		return
	}
	before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.text[:at])
	line := before[strings.LastIndexByte(before, '\n')+1:]
	s.err = &TextError{
		Kind: kind, Message: fmt.Sprintf(format, args...),
		Line: strings.Count(before, "\n") + 1, Col: utf8.RuneCountInString(line) + 1,
	}
	s.at = len(s.text)
}

func (s *scanner) fail(at int, format string, args ...any) { s.refuse(ErrInvalid, at, format, args...) }

// expected fails at the next token.
func (s *scanner) expected(what string) {
	at, found := s.start(), ""
	switch r, _ := utf8.DecodeRuneInString(s.text[at:]); {
	case at == len(s.text):
		found = "the end of the text"
	case isLineBreak(s.text[at]):
		found = "the end of the line"
	case isWordByte(s.text[at]):
		found = strconv.Quote(clip(s.word()))
	default:
		found = strconv.QuoteRuneToASCII(r)
	}
	s.fail(at, "expected %s, found %s", what, found)
}

// clip shortens a token for a message.
func clip(token string) string {
	const shown = 80
	if len(token) > shown {
		return token[:shown] + "..."
	}
	return token
}

func isLineBreak(c byte) bool { return c == '\n' || c == '\r' }

// start skips spaces and comments, and returns the offset of the next token.
func (s *scanner) start() int {
	const noBreakSpace = "\u00a0" // as pasted from a web page
	for s.at < len(s.text) {
		switch c, rest := s.text[s.at], s.text[s.at:]; {
		case c == ' ' || c == '\t' || s.nested > 0 && isLineBreak(c):
			s.at++
		case c != '/' && c < utf8.RuneSelf:
			return s.at
		case strings.HasPrefix(rest, noBreakSpace):
			s.at += len(noBreakSpace)
		case strings.HasPrefix(rest, "//"):
			s.span(func(c byte) bool { return !isLineBreak(c) })
		case strings.HasPrefix(rest, "/*"):
			s.blockComment()
		default:
			return s.at
		}
	}
	return s.at
}

func (s *scanner) blockComment() {
	if n := strings.Index(s.text[s.at+2:], "*/"); n >= 0 {
		s.at += n + len("/**/")
	} else {
		s.fail(s.at, "the comment does not end")
	}
}

// span takes the bytes that match, from right where the scanner stands.
func (s *scanner) span(matches func(byte) bool) string {
	start := s.at
	for s.at < len(s.text) && matches(s.text[s.at]) {
		s.at++
	}
	return s.text[start:s.at]
}

// peek returns the first byte of the next token. The text ends in a line break.
func (s *scanner) peek() byte {
	if s.start() == len(s.text) {
		return '\n'
	}
	return s.text[s.at]
}

// nextLine skips empty lines, and reports whether there is more text.
func (s *scanner) nextLine() bool {
	s.nested++
	s.start()
	s.nested--
	return s.at < len(s.text)
}

func (s *scanner) atLineEnd() bool { return isLineBreak(s.peek()) || s.peek() == '}' }

func (s *scanner) endLine() {
	if !s.atLineEnd() {
		s.expected("the end of the line")
	}
}

// attached takes a punctuation mark that follows without a space.
func (s *scanner) attached(mark string) bool {
	if !strings.HasPrefix(s.text[s.at:], mark) {
		return false
	}
	s.at += len(mark)
	return true
}

func (s *scanner) accept(mark string) bool {
	s.start()
	return s.attached(mark)
}

func (s *scanner) expect(mark string) {
	if !s.accept(mark) {
		s.expected(strconv.Quote(mark))
	}
}

// list reads items with commas between them, and perhaps after the last, in brackets.
func (s *scanner) list(open, closing string, item func()) {
	s.expect(open)
	s.nested++
	for s.err == nil && s.peek() != closing[0] {
		item()
		if !s.accept(",") {
			break
		}
	}
	s.expect(closing)
	s.nested--
}

// lines reads one item a line, in braces.
func (s *scanner) lines(item func()) {
	s.nextLine()
	s.expect("{")
	for s.nextLine() && s.peek() != '}' {
		item()
		if !s.accept(",") && !s.accept(";") {
			s.endLine()
		}
	}
	s.expect("}")
}

func (s *scanner) word() string {
	s.start()
	return s.span(isWordByte)
}

// keyword takes the next word if it is the given one, in any letter case.
func (s *scanner) keyword(want string) bool {
	at := s.start()
	if strings.EqualFold(s.span(isWordByte), want) {
		return true
	}
	s.at = at
	return false
}

func (s *scanner) quoted() string {
	at := s.start()
	if s.attached("$") {
		long, ok := s.long[s.span(isWordByte)]
		if !ok {
			s.fail(at, "no decl_string before this line declares %s", clip(s.text[at:s.at]))
		}
		return long
	}
	if s.peek() != '"' {
		s.expected("a string in quotes")
		return ""
	}
	token, err := strconv.QuotedPrefix(s.text[at:])
	if err != nil || !utf8.ValidString(token) {
		s.fail(at, `the string does not end on its line, or holds a bad escape or byte; write a byte like \x00`)
		return ""
	}
	s.at += len(token)
	value, _ := strconv.Unquote(token) // it cannot fail after QuotedPrefix
	return strings.Clone(value)
}

func (s *scanner) atString() bool { return s.peek() == '"' || s.peek() == '$' }

// name reads a bare or quoted name, if one is next.
func (s *scanner) name() string {
	if s.atString() {
		return s.quoted()
	}
	if isDigit(s.peek()) {
		return ""
	}
	return strings.Clone(s.span(isNameByte))
}

// A label is a name with what tells it from others of that name, as in x#2.
type label struct{ name, suffix string }

func (l label) String() string {
	if l.suffix == "" {
		return strconv.Quote(clip(l.name))
	}
	return strconv.Quote(clip(l.name) + "#" + clip(l.suffix))
}

func (s *scanner) label(what string) (l label) {
	at := s.start()
	l.name = s.name()
	if s.attached("#") {
		l.suffix = s.span(isWordByte)
	}
	if s.at == at {
		s.expected(what)
	}
	return l
}

// literal returns the next number, or whatever word stands in its place.
func (s *scanner) literal() string {
	s.start()
	return s.span(func(c byte) bool { return isNameByte(c) || c == '-' || c == '+' })
}

// parseMagnitude reads a decimal or hexadecimal integer. A leading zero does not make it octal.
func parseMagnitude(token string) (n uint64, negative bool, err error) {
	token, negative = strings.CutPrefix(token, "-")
	base := 10
	if len(token) > 2 && strings.EqualFold(token[:2], "0x") {
		token = token[2:]
		base = 16
	}
	n, err = strconv.ParseUint(token, base, 64)
	return n, negative, err
}

func (s *scanner) integer(least, greatest int64) int64 {
	at := s.start()
	if !isDigit(s.peek()) && s.peek() != '-' {
		s.expected("a number")
		return max(least, 0)
	}
	token := s.literal()
	magnitude, negative, err := parseMagnitude(token)
	n := int64(magnitude)
	if negative {
		n = -n
	}
	if err != nil || magnitude != 0 && n < 0 != negative || n < least || n > greatest {
		s.fail(at, "%s is not a whole number from %d to %d", clip(token), least, greatest)
		return max(least, 0)
	}
	return n
}

func (s *scanner) uint32() uint32 { return uint32(s.integer(0, math.MaxUint32)) }
