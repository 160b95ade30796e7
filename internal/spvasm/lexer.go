package spvasm

import "strings"

// lexer cuts text into words and quoted strings, looking one token ahead.
type lexer struct {
	text       string
	token      string // empty at the end of the text
	start, end int    // of token
}

// next returns the present token and moves past it.
func (l *lexer) next() string {
	token := l.token
	l.advance()
	return token
}

func (l *lexer) advance() {
	l.start = l.skipSpace(l.end)
	end := l.start
	for quoted := false; end < len(l.text); end++ {
		switch c := l.text[end]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && end+1 < len(l.text):
			end++
		case !quoted && (c <= ' ' || c == ';'):
			l.token = l.text[l.start:end]
			l.end = end
			return
		}
	}
	l.token = l.text[l.start:]
	l.end = len(l.text)
}

// skipSpace returns the place of the first byte from at on that is neither space nor comment.
func (l *lexer) skipSpace(at int) int {
	for comment := false; at < len(l.text); at++ {
		switch c := l.text[at]; {
		case c == ';', c == '\n':
			comment = c == ';'
		case c > ' ' && !comment:
			return at
		}
	}
	return at
}

// atAssignment reports whether "%name =" comes next.
func (l *lexer) atAssignment() bool {
	return strings.HasPrefix(l.token, "%") && strings.HasPrefix(l.text[l.skipSpace(l.end):], "=")
}

// atEnd reports whether the present instruction has no more tokens. Line ends mean nothing.
func (l *lexer) atEnd() bool {
	t := l.token
	return t == "" || len(t) > 2 && t[:2] == "Op" && 'A' <= t[2] && t[2] <= 'Z' || l.atAssignment()
}

// unquote reads a string token. A backslash only protects the next byte: "\n" is the letter n.
func unquote(token string) (string, bool) {
	if !strings.HasPrefix(token, `"`) {
		return "", false
	}
	var text []byte
	for i := 1; i < len(token); i++ {
		switch {
		case token[i] == '"':
			return string(text), i == len(token)-1
		case token[i] == '\\' && i+1 < len(token):
			i++
		}
		text = append(text, token[i])
	}
	return "", false
}
