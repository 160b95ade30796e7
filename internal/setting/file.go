package setting

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/spv2nir/spv2nir/internal/input"
	"github.com/spv2nir/spv2nir/nir"
)

// MaxFileBytes is the size of the largest target file.
const MaxFileBytes = 1 << 20

// Parse reads a target file, which is a JSON object with a member for each setting.
//
// Each value comes down to what a flag would say. A list gives its items one by one. Within an object,
// the keys on the way to a value are joined: {"shared": {"offset": [0, 255]}} says shared.offset=0:255.
// After each member, check may refuse the target so far.
func Parse(data []byte, check func(nir.Target) error) (nir.Target, error) {
	if len(data) > MaxFileBytes {
		return nir.Target{}, fmt.Errorf("%w: a target file has at most %d bytes", nir.ErrLimit, MaxFileBytes)
	}
	p := parser{text: input.Text(data), check: check}
	if err := p.checkSyntax(); err != nil {
		return nir.Target{}, err
	}
	p.decoder = jsontext.NewDecoder(bytes.NewBuffer(p.text))
	if err := p.members(); err != nil {
		return nir.Target{}, err
	}
	return p.target, nil
}

type parser struct {
	text    []byte
	decoder *jsontext.Decoder
	check   func(nir.Target) error
	target  nir.Target
}

func (p *parser) errorAt(offset int, message string) *nir.TextError {
	before := p.text[:min(offset, len(p.text))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return &nir.TextError{Kind: nir.ErrInvalid, Line: 1 + bytes.Count(before, []byte{'\n'}), Col: 1 + utf8.RuneCount(line), Message: message}
}

func (p *parser) checkSyntax() error {
	p.decoder = jsontext.NewDecoder(bytes.NewBuffer(p.text))
	_, err := p.decoder.ReadValue()
	end := int(p.decoder.InputOffset())
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch rest := bytes.TrimSpace(p.text[end:]); {
	case err == nil && len(rest) == 0:
		return nil
	case bytes.IndexByte(p.text, 0) >= 0:
		return p.errorAt(0, "this is not JSON: it may be UTF-16 without a byte-order mark; save it as UTF-8")
	case err == nil:
		return p.errorAt(end+bytes.Index(p.text[end:], rest), "this is not JSON: something follows the target")
	case errors.Is(err, io.EOF):
		return p.errorAt(0, "the target file is empty")
	case !isSyntax || errors.Is(err, io.ErrUnexpectedEOF):
		return p.errorAt(len(p.text), "the JSON is cut off")
	case errors.Is(err, jsontext.ErrDuplicateName):
		return p.errorAt(int(syntax.ByteOffset), fmt.Sprintf("%q is stated twice", syntax.JSONPointer.LastToken()))
	}
	return p.errorAt(int(syntax.ByteOffset), "this is not JSON: "+syntax.Err.Error())
}

// offset returns where the next token begins.
func (p *parser) offset() int {
	return len(p.text) - len(bytes.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n,:"))
}

// next returns the text of the next token, which is there, as the syntax has been checked.
func (p *parser) next() string {
	token, _ := p.decoder.ReadToken()
	return token.String()
}

// accept takes the next token if it is a certain bracket.
func (p *parser) accept(bracket jsontext.Kind) bool {
	if p.decoder.PeekKind() != bracket {
		return false
	}
	p.next()
	return true
}

func (p *parser) members() error {
	if !p.accept('{') {
		return p.errorAt(p.offset(), `a target is an object, like {"lacks": ["fp64"]}`)
	}
	settings := All()
	var names []string
	for _, s := range settings {
		names = append(names, strings.ReplaceAll(s.Name, "-", "_"))
	}
	stated := map[int]bool{}
	for !p.accept('}') {
		at := p.offset()
		i, err := Choose("field of a target", p.next(), names)
		if err != nil {
			return p.errorAt(at, err.Error())
		}
		if stated[i] {
			return p.errorAt(at, fmt.Sprintf("%q is stated twice", names[i]))
		}
		stated[i] = true
		if err := p.value(&settings[i], names[i]); err != nil {
			return err
		}
		if err := p.check(p.target); err != nil {
			refusal := p.errorAt(at, strings.TrimPrefix(err.Error(), nir.ErrUnsupported.Error()+": "))
			refusal.Kind = nir.ErrUnsupported
			return refusal
		}
	}
	return nil
}

func (p *parser) value(s *Setting, name string) error {
	if !s.isList || !p.accept('[') {
		return p.item(s, name, nil)
	}
	for !p.accept(']') {
		if err := p.item(s, name, nil); err != nil {
			return err
		}
	}
	return nil
}

// item reads what follows some keys within a setting.
func (p *parser) item(s *Setting, name string, keys []string) error {
	const maxKeys = 2
	at := p.offset()
	if s.isList && len(keys) < maxKeys && p.accept('{') {
		for !p.accept('}') {
			if err := p.item(s, name, append(keys, p.next())); err != nil {
				return err
			}
		}
		return nil
	}
	text, err := p.word(len(keys) > 0)
	if len(keys) > 0 {
		text = strings.Join(keys, ".") + "=" + text
	}
	if err == nil {
		err = s.Set(&p.target, text)
	}
	if err != nil {
		return p.errorAt(at, name+": "+err.Error())
	}
	return nil
}

// word reads a string, a number or a truth value, or where allowed a range of two numbers.
func (p *parser) word(mayBeRange bool) (string, error) {
	if mayBeRange && p.accept('[') {
		var ends []string
		for p.decoder.PeekKind() == '0' {
			ends = append(ends, p.next())
		}
		if len(ends) != 2 || !p.accept(']') {
			return "", errors.New("a list here is a range of two numbers")
		}
		return strings.Join(ends, ":"), nil
	}
	if found, isOther := otherKinds[p.decoder.PeekKind()]; isOther {
		return "", fmt.Errorf("expected a name, a number, true or false, but found %s", found)
	}
	return p.next(), nil
}

var otherKinds = map[jsontext.Kind]string{'[': "a list", '{': "an object", 'n': "null"}
