package launch

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/input"
	"github.com/spv2nir/spv2nir/nir"
)

const (
	// MaxFileBytes is the size of the largest launch file.
	MaxFileBytes = 1 << 30
	maxLaunches  = 1 << 16
	maxArgs      = 1 << 12
	// maxSize keeps sums and products of sizes from overflowing. The executor's limits are far lower.
	maxSize = 1 << 48
)

// Parse reads the text of the launch file at path. A launch with a fault has its Err set.
// Files that hold contents are read only when their launch runs.
func Parse(text []byte, path string) ([]Launch, error) {
	if len(text) > MaxFileBytes {
		return nil, fmt.Errorf("%s: %w: a launch file has at most %d bytes", path, nir.ErrLimit, MaxFileBytes)
	}
	root, err := parseJSON(path, input.Text(text))
	if err != nil {
		return nil, err
	}
	if !root.is('[') && !root.is('{') {
		return nil, root.want("a launch or a list of them")
	}
	var launches []Launch
	for n := range root.items() {
		if len(launches) == maxLaunches {
			return nil, fmt.Errorf("%s: %w: a file has at most %d launches", path, nir.ErrLimit, maxLaunches)
		}
		launches = append(launches, parseLaunch(n))
	}
	return launches, nil
}

func parseLaunch(n node) Launch {
	o := n.object("a launch", []string{"kernel", "global", "local", "offset", "subgroup_size", "spec", "args"})
	l := Launch{
		Kernel:       o.string("kernel"),
		Global:       o.dimensions("global", 1, maxSize),
		Local:        o.dimensions("local", 1, math.MaxInt32),
		Offset:       o.dimensions("offset", 0, math.MaxUint64),
		SubgroupSize: int(o.number("subgroup_size", 1, math.MaxInt32)),
	}
	if spec, ok := o.fields["spec"]; ok && o.err == nil {
		l.Spec, o.err = parseSpec(spec)
	}
	if args, ok := o.fields["args"]; ok && o.err == nil {
		l.Args, o.err = parseArgs(args)
	}
	l.Err = o.err
	return l
}

func parseSpec(n node) (map[uint32][]byte, error) {
	if !n.is('{') {
		return nil, n.want("an object of specialization constants by id")
	}
	spec := map[uint32][]byte{}
	for key, value := range n.members() {
		o := value.object("a specialization constant", []string{"type", "data", "hex"})
		id := uint32(o.numberIn(key, 0, math.MaxUint32))
		if spec[id] != nil {
			o.reject(key, fmt.Sprintf("the constant %d is given twice", id))
		}
		var a Arg
		o.contents(&a)
		if len(a.Data) == 0 || len(a.Data) > 8 || a.Type.Known() && len(a.Data) != a.Type.size {
			o.reject(value, `a specialization constant needs one scalar, as in {"type": "int", "data": [3]}`)
		}
		if o.err != nil {
			return nil, o.err
		}
		spec[id] = a.Data
	}
	return spec, nil
}

func parseArgs(n node) ([]Arg, error) {
	if !n.is('[') {
		return nil, n.want("a list of arguments")
	}
	var args []Arg
	var references []reference
	for item := range n.children() {
		if len(args) == maxArgs {
			return nil, item.fail(fmt.Sprintf("a launch has at most %d arguments", maxArgs))
		}
		arg, o := parseArg(item)
		if o.err != nil {
			return nil, o.err
		}
		args = append(args, arg)
		references = append(references, o.references...)
	}
	for _, r := range references {
		if err := r.check(args); err != nil {
			return nil, err
		}
	}
	return args, nil
}

const (
	contentFields = "type data hex file "
	bindingFields = "set binding "
	imageFields   = "dim extent order channel "
	samplerFields = "normalized addressing filter "
	pipeFields    = "packet_size capacity "
)

// kinds has the fields that each kind of argument may have, and what reads them.
var kinds = [...]struct {
	kind   Kind
	fields string
	read   func(*object, *Arg)
}{
	{Value, contentFields + "addresses", (*object).value},
	{Buffer, contentFields + bindingFields + "size of offset addresses", (*object).buffer},
	{Memory, contentFields + "size addresses", (*object).buffer},
	{Local, "size", (*object).local},
	{Null, "", func(*object, *Arg) {}},
	{Push, contentFields + "addresses", (*object).value},
	{Image, contentFields + bindingFields + imageFields, (*object).image},
	{Sampler, bindingFields + samplerFields, (*object).sampler},
	{Pipe, contentFields + pipeFields, (*object).pipe},
	{Queue, "", func(*object, *Arg) {}},
}

// parseArg returns an argument, and the object that it was read from, which has any error.
func parseArg(n node) (Arg, *object) {
	o := n.object("an argument", strings.Fields("kind size of offset addresses "+contentFields+bindingFields+imageFields+samplerFields+pipeFields))
	o.require("an argument", "kind")
	var names []string
	for _, k := range kinds {
		names = append(names, string(k.kind))
	}
	i := slices.Index(names, o.choice("kind", names))
	if o.err != nil {
		return Arg{}, o
	}
	a := Arg{Kind: kinds[i].kind}
	allowed := strings.Fields("kind " + kinds[i].fields)
	for _, key := range o.keys {
		if !slices.Contains(allowed, key.word()) {
			o.reject(key, fmt.Sprintf("an argument of kind %q takes no %q", a.Kind, key.word()))
		}
	}
	a.Bound = o.has("set") || o.has("binding")
	if a.Bound {
		o.require("a Vulkan resource", "binding")
		a.Set = uint32(o.number("set", 0, math.MaxUint32))
		a.Binding = uint32(o.number("binding", 0, math.MaxUint32))
	}
	kinds[i].read(o, &a)
	a.Addresses = o.addresses()
	return a, o
}

const contentForms = `"type" and "data", "hex" or "file"`

func (o *object) value(a *Arg) {
	if !o.contents(a) && !o.has("addresses") {
		o.reject(o.node, "the argument needs contents: "+contentForms)
	}
}

func (o *object) buffer(a *Arg) {
	a.Size = int64(o.number("size", 0, maxSize))
	filled := o.contents(a)
	switch {
	case o.has("of") && filled:
		o.reject(o.fields["of"], "a part of another argument has no contents of its own")
	case o.has("of"):
		o.part(a)
	case o.has("offset"):
		o.reject(o.fields["offset"], `an "offset" needs "of", the index of the argument that this is a part of`)
	case !filled && !o.has("size"):
		o.reject(o.node, `a buffer needs a "size" or contents: `+contentForms)
	case filled && o.has("size") && (a.Data == nil || int64(len(a.Data)) != a.Size):
		o.reject(o.fields["size"], `a buffer with contents takes its size from them; leave "size" out`)
	}
}

func (o *object) local(a *Arg) {
	o.require("local memory", "size")
	a.Size = int64(o.number("size", 0, maxSize))
}

func (o *object) image(a *Arg) {
	o.require("an image", strings.Fields(imageFields)...)
	a.Dim = o.choice("dim", dims)
	a.Order = o.choice("order", orders)
	a.Channel = o.choice("channel", channels)
	a.Extent = [3]uint64{1, 1, 1}
	copy(a.Extent[:], o.dimensions("extent", 1, math.MaxInt32))
	o.contents(a)
}

func (o *object) sampler(a *Arg) {
	a.Normalized = o.bool("normalized")
	a.Addressing = cmp.Or(o.choice("addressing", addressings), "none")
	a.Filter = cmp.Or(o.choice("filter", filters), "nearest")
}

func (o *object) pipe(a *Arg) {
	a.PacketSize = int64(o.number("packet_size", 1, math.MaxInt32))
	a.Capacity = int64(o.number("capacity", 1, math.MaxInt32))
	if !o.contents(a) {
		o.require("a pipe without contents", "capacity")
	}
}

// contents reads whichever form of contents o has, and reports whether it has one.
func (o *object) contents(a *Arg) bool {
	if n, ok := o.fields["type"]; ok {
		typ, err := ParseType(o.string("type"))
		if err != nil {
			o.reject(n, err.Error())
		}
		a.Type = typ
	}
	forms := slices.DeleteFunc([]string{"data", "hex", "file"}, func(name string) bool { return !o.has(name) })
	if len(forms) > 1 {
		o.reject(o.fields[forms[1]], fmt.Sprintf("give either %q or %q", forms[0], forms[1]))
	}
	if len(forms) == 0 || o.err != nil {
		return false
	}
	switch n := o.fields[forms[0]]; forms[0] {
	case "data":
		o.require(`"data"`, "type")
		if o.err == nil {
			a.Data, o.err = parseData(n, a.Type)
		}
	case "hex":
		data, err := parseHex(o.string("hex"))
		if err != nil {
			o.reject(n, err.Error())
		}
		a.Data = data
	default:
		a.Path = filepath.FromSlash(o.string("file"))
		if !filepath.IsAbs(a.Path) {
			a.Path = filepath.Join(filepath.Dir(o.name), a.Path)
		}
	}
	return true
}

func parseData(n node, t Type) ([]byte, error) {
	p := packer{Type: t}
	for item := range n.items() {
		if item.is('[') || item.is('{') {
			return nil, item.want("a component of a flat list")
		}
		if err := p.add(item.word()); err != nil {
			return nil, item.fail(err.Error())
		}
	}
	data, err := p.finish()
	if err != nil {
		return nil, n.fail(err.Error())
	}
	return data, nil
}

// parseHex reads bytes in memory order. It takes no "0x", which would suggest the opposite order.
func parseHex(text string) ([]byte, error) {
	data, err := hex.DecodeString(strings.Join(strings.Fields(text), ""))
	if wrong, ok := errors.AsType[hex.InvalidByteError](err); ok {
		return nil, fmt.Errorf("expected two hexadecimal digits for each byte, found %+q", []byte{byte(wrong)})
	}
	if err != nil {
		return nil, errors.New("expected two hexadecimal digits for each byte, found an odd number of them")
	}
	return notNil(data), nil
}
