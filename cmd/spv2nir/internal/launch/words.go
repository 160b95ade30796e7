package launch

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/diag"
)

// parseWord reads an argument of the command line, like "1,2,3" or "uint:zeros=16". The parameter
// gives its kind and, unless the word has one, its type. Contents have at most limit bytes.
func parseWord(word string, param spv2nir.Arg, limit int64) (a Arg, err error) {
	a = Arg{Kind: Value, Type: TypeOf(param.Type, param.TypeName)}
	if param.Kind != spv2nir.ArgValue {
		a.Kind = Buffer
	}
	if typeName, rest, ok := strings.Cut(word, ":"); ok && !strings.Contains(typeName, "=") {
		a.Type, err = ParseType(typeName)
		if err != nil {
			return a, err
		}
		word = rest
	}
	form, operand, hasOperand := strings.Cut(word, "=")
	switch {
	case word == "null":
		return Arg{Kind: Null}, nil
	case word == "queue":
		return Arg{Kind: Queue}, nil
	case param.Kind == spv2nir.ArgImage || param.Kind == spv2nir.ArgSampler || param.Kind == spv2nir.ArgPipe:
		err = errors.New("images, samplers and pipes are given in a launch file")
	case !hasOperand:
		a.Data, err = parseList(word, a.Type)
	case form == "hex":
		a.Data, err = parseHex(operand)
	case form == "file":
		a.Path = operand
	case form == "local":
		a.Kind = Local
		a.Size, err = parseCount(operand, 1, limit)
	case form == "zeros" && !a.Type.Known() && param.Type != nil:
		a.Size, err = parseCount(operand, max(param.Type.Size(), 1), limit)
	case form == "zeros" || form == "range":
		err = a.fill(form, operand, limit)
	default:
		err = fmt.Errorf("no form of argument is named %q%s", form, diag.Hint(form, []string{"zeros", "range", "hex", "file", "local"}))
	}
	return a, err
}

var errNoType = errors.New("the kernel does not give a type for these numbers; put one first, as in float:1,2")

func parseList(list string, t Type) ([]byte, error) {
	if !t.Known() {
		return nil, errNoType
	}
	p := packer{Type: t}
	for component := range strings.SplitSeq(list, ",") {
		if err := p.add(component); err != nil {
			return nil, err
		}
	}
	return p.finish()
}

// parseCount reads a number of objects of some size, and returns their bytes.
func parseCount(word string, size, limit int64) (int64, error) {
	n, negative, ok := parseInteger(word)
	switch {
	case !ok || negative:
		return 0, fmt.Errorf("%q is not a count", word)
	case n > uint64(limit/size):
		return 0, overLimit(limit)
	}
	return int64(n) * size, nil
}

// fill gives a a number of values: zeros, or a range whose components count up from 0.
func (a *Arg) fill(form, count string, limit int64) (err error) {
	if !a.Type.Known() {
		return errNoType
	}
	a.Size, err = parseCount(count, int64(a.Type.stride()), limit)
	if err != nil || form == "zeros" {
		return err
	}
	p := packer{Type: a.Type}
	for err == nil && int64(len(p.data)) < a.Size {
		err = p.add(strconv.Itoa(p.count))
	}
	a.Data = p.data
	return err
}
