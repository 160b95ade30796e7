package launch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
)

// An object is a JSON object being read. It keeps the first error, so that its fields can be read
// one after another, and a field that is absent or wrong gives the zero value.
type object struct {
	node
	keys   []node
	fields map[string]node
	err    error

	references []reference // to other arguments, which may come later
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
			o.keys = append(o.keys, key)
			o.fields[name] = value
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
		sizes = append(sizes, o.numberIn(item, least, most))
		if len(sizes) > 3 {
			break
		}
	}
	if len(sizes) == 0 || len(sizes) > 3 {
		o.reject(n, fmt.Sprintf("%q takes 1 to 3 numbers", name))
	}
	return sizes
}
