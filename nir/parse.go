package nir

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/internal/input"
	"github.com/spv2nir/spv2nir/printf"
)

// ParseText reads the text form, which docs/formats.md describes. A shader that it returns is
// valid and keeps no reference to text. The error is a [*TextError].
func ParseText(text []byte, limits Limits) (*Shader, error) {
	p := readText(text, limits)
	if p.err == nil {
		p.finish()
	}
	if p.err != nil {
		return nil, p.err
	}
	return p.shader, nil
}

// readText takes the text as it is written, inferring and validating nothing.
func readText(text []byte, limits Limits) *parser {
	p := &parser{
		shader: &Shader{PointerBits: 64}, budget: budget{Limits: limits.OrDefault()},
		structs: map[label]*Type{}, arrays: map[arrayKey]*Type{}, fields: map[*Type]map[string]int{},
	}
	p.withinLimit(0, p.budget.input(text))
	if p.err != nil {
		return p
	}
	p.text = string(input.Text(text))
	p.long = map[string]string{}
	p.header()
	for p.nextLine() {
		p.item()
		p.endLine()
	}
	return p
}

// IsText reports whether data begins as the text form does. The start of a file is enough.
func IsText(data []byte) bool {
	const enough = 1 << 16
	s := scanner{text: string(input.Text(data[:min(len(data), enough)]))}
	s.nextLine()
	// A text without its first line is better refused by the parser, which says so.
	return slices.Contains([]string{"nir", "impl", "decl_var", "decl_function", "decl_printf"}, strings.ToLower(s.word()))
}

// A parser reads in two phases. The first is recursive descent over the lines, and writes straight
// into the shader. A name gets its id when it is first mentioned, so it may be defined later.
// The second, finish, infers the shapes and types that the text leaves out, and validates.
type parser struct {
	scanner
	shader *Shader
	budget budget

	funcs   symbols[Func]
	vars    symbols[Variable]
	structs map[label]*Type
	arrays  map[arrayKey]*Type
	fields  map[*Type]map[string]int
	ops     map[string]Op

	// What finish needs to place its errors: offsets in the text, in the order of the shader's lists.
	varsAt, entriesAt, funcsAt []int
	bodies                     []*parsedBody
}

// symbols holds things that may be named before they are declared.
type symbols[T any] struct {
	byLabel map[label]*symbol[T]
	inOrder []*symbol[T]
}

type symbol[T any] struct {
	item     T
	label    label
	at       int // of the first mention
	declared bool
}

func (s *symbols[T]) mention(l label, at int) *symbol[T] {
	if s.byLabel == nil {
		s.byLabel = map[label]*symbol[T]{}
	}
	if s.byLabel[l] == nil {
		s.byLabel[l] = &symbol[T]{label: l, at: at}
		s.inOrder = append(s.inOrder, s.byLabel[l])
	}
	return s.byLabel[l]
}

func (s *symbols[T]) use(p *parser, what string) *T {
	at := p.start()
	return &s.mention(p.label("the name of a "+what), at).item
}

func (s *symbols[T]) declare(p *parser, what string) (*T, string) {
	at := p.start()
	sym := s.mention(p.label("the name of a "+what), at)
	if sym.declared {
		p.fail(at, "the %s %s is declared twice; to repeat a name, add #2", what, sym.label)
	}
	sym.declared = true
	return &sym.item, sym.label.name
}

func (s *symbols[T]) checkDeclared(p *parser, what string) {
	i := slices.IndexFunc(s.inOrder, func(sym *symbol[T]) bool { return !sym.declared })
	if i < 0 {
		return
	}
	var names []string
	for _, sym := range s.inOrder {
		if sym.declared {
			names = append(names, sym.label.name)
		}
	}
	sym := s.inOrder[i]
	p.fail(sym.at, "the %s %s is not declared%s", what, sym.label, diag.Hint(clip(sym.label.name), names))
}

func (p *parser) header() {
	p.nextLine()
	if !p.keyword("nir") {
		p.expected(`"nir 2", the first line of text IR`)
	}
	at := p.start()
	if version := p.integer(1, math.MaxInt64); version > textVersion {
		p.refuse(ErrUnsupported, at, "the text has version %d, and this release reads up to %d", version, textVersion)
	}
	parseAttrs(p, shaderAttrs, p.shader)
	if bits := p.shader.PointerBits; bits != 32 && bits != 64 {
		p.fail(at, "pointers have 32 or 64 bits, not %d", bits)
	}
	p.endLine()
}

var topLevelItems = []struct {
	keyword string
	parse   func(*parser)
}{
	{"impl", (*parser).definition},
	{"decl_function", (*parser).declaration},
	{"decl_var", (*parser).global},
	{"decl_printf", (*parser).printf},
	{"decl_string", (*parser).longString},
	{"struct", (*parser).structType},
	{"entry", (*parser).entry},
}

func (p *parser) item() {
	var keywords []string
	for _, item := range topLevelItems {
		if p.keyword(item.keyword) {
			item.parse(p)
			return
		}
		keywords = append(keywords, item.keyword)
	}
	p.unknown("keyword", keywords)
}

// unknown fails at the next word, which is none of those known.
func (p *parser) unknown(what string, known []string) {
	at, word := p.start(), clip(p.word())
	if word == "" {
		p.expected("the " + what)
	}
	p.fail(at, "unknown %s %q%s", what, word, diag.Hint(word, known))
}

func (p *parser) longString() {
	at := p.start()
	p.expect("$")
	key := p.span(isWordByte)
	if _, ok := p.long[key]; ok {
		p.fail(at, "the string $%s is declared twice", clip(key))
	}
	p.expect("=")
	p.long[key] = p.quoted()
}

func (p *parser) printf() {
	at, info := p.start(), new(printf.Info)
	if want := int64(len(p.shader.Printfs) + 1); p.integer(0, math.MaxInt64) != want {
		p.fail(at, "printf formats are numbered in order, so this is number %d", want)
	}
	var all strings.Builder
	for p.peek() == '"' {
		all.WriteString(p.quoted() + "\x00")
	}
	info.Strings = all.String()
	parseAttrs(p, printfAttrs, info)
	p.shader.Printfs = append(p.shader.Printfs, info)
}

func (p *parser) global() {
	p.varsAt = append(p.varsAt, p.start())
	mode, t := p.variableType()
	v, name := p.vars.declare(p, "variable")
	v.Name = name
	v.Mode = mode
	v.Type = t
	parseAttrs(p, variableAttrs, v)
	if p.accept("=") {
		p.initializer(v)
	}
	p.shader.Vars = append(p.shader.Vars, v)
}

func (p *parser) variableType() (Mode, *Type) {
	mode := p.mode()
	at := p.start()
	t := p.typeName()
	p.withinLimit(at, p.budget.variable(t))
	return mode, t
}

func (p *parser) withinLimit(at int, err error) {
	if err != nil && p.err == nil {
		p.refuse(ErrLimit, at, "%v", err)
		p.err.limit, _ = errors.AsType[Limit](err)
	}
}

func (p *parser) entry() {
	at := p.start()
	l := p.label("the name of a kernel")
	e := &Entry{Name: l.name}
	if p.accept("=") {
		e.Func = p.funcs.use(p, "function")
	} else {
		e.Func = &p.funcs.mention(l, at).item
	}
	parseAttrs(p, entryAttrs, e)
	if p.peek() == '{' {
		p.lines(func() { e.Args = append(e.Args, p.arg()) })
	}
	p.shader.Entries = append(p.shader.Entries, e)
	p.entriesAt = append(p.entriesAt, at)
}

func (p *parser) arg() Arg {
	if !p.keyword("arg") {
		p.expected(`"arg"`)
	}
	arg := Arg{Var: p.vars.use(p, "variable")}
	parseAttrs(p, argAttrs, &arg)
	return arg
}

func (p *parser) signature() *Func {
	p.funcsAt = append(p.funcsAt, p.start())
	f, name := p.funcs.declare(p, "function")
	*f = Func{Name: name, pointerBits: uint8(p.shader.PointerBits)}
	if p.peek() == '(' && !p.atFuncAttrs() {
		p.list("(", ")", func() { f.Params = append(f.Params, Param{Type: p.typeName(), Name: p.name()}) })
	}
	if p.accept("->") && !p.keyword("void") {
		f.Result = p.typeName()
	}
	p.shader.Funcs = append(p.shader.Funcs, f)
	return f
}

// atFuncAttrs looks ahead, since a function without parameters may leave out their parentheses.
func (p *parser) atFuncAttrs() bool {
	ahead := p.scanner
	ahead.expect("(")
	return ahead.keyword("structured") || slices.ContainsFunc(funcAttrs, func(a attr[Func]) bool { return ahead.keyword(a.name) })
}

func (p *parser) declaration() {
	f := p.signature()
	f.Linkage = Import
	parseAttrs(p, funcAttrs, f)
	p.bodies = append(p.bodies, nil)
}

// options reads a list like (a=1, b), if one is next. It calls value with the place of each name among the known.
func (p *parser) options(known []string, value func(i int)) {
	if p.peek() != '(' {
		return
	}
	seen := make([]bool, len(known))
	p.list("(", ")", func() {
		at := p.start()
		switch i := slices.IndexFunc(known, p.keyword); {
		case i < 0:
			p.unknown("attribute", known)
		case seen[i]:
			p.fail(at, "%s is given twice", known[i])
		default:
			seen[i] = true
			value(i)
		}
	})
}

func parseAttrs[T any](p *parser, attrs []attr[T], of *T) {
	if p.peek() != '(' {
		return
	}
	p.options(attrNames(attrs), func(i int) {
		s := attrs[i].slot(of)
		if _, isFlag := s.(flagSlot); !isFlag {
			p.expect("=")
		}
		s.parse(p)
	})
}

func (s flagSlot) parse(*parser)      { *s.at = true }
func (s stringSlot) parse(p *parser)  { *s.at = p.quoted() }
func (s typeSlot) parse(p *parser)    { *s.at = p.typeName() }
func (s enumSlot[T]) parse(p *parser) { *s.at = T(p.enum(s.enum)) }

func (s offsetSlot) parse(p *parser) {
	s.numberSlot.parse(p)
	*s.placed = true
}

func (s numberSlot[T]) parse(p *parser) {
	at, n := p.start(), p.integer(math.MinInt64, math.MaxInt64)
	*s.at = T(n)
	if int64(*s.at) != n {
		p.fail(at, "%d is out of range", n)
	}
}

func (s listSlot) parse(p *parser) {
	p.list("[", "]", func() { *s.at = append(*s.at, int(p.integer(0, math.MaxInt32))) })
}

func (s dimsSlot) parse(p *parser) {
	var sizes []uint32
	at := p.start()
	p.list("[", "]", func() { sizes = append(sizes, p.uint32()) })
	if len(sizes) != len(s.at) {
		p.fail(at, "expected three sizes, like [64, 1, 1]")
	}
	copy(s.at[:], sizes)
}

func (p *parser) enum(e *enum) (value uint32) {
	for p.err == nil {
		switch i := slices.IndexFunc(e.names, p.keyword); {
		case i >= 0 && !e.set:
			return uint32(i)
		case i >= 0:
			value |= 1 << i
		case !e.set || !p.keyword("none"):
			p.unknown("value", e.names)
		}
		if !p.accept("|") {
			break
		}
	}
	return value
}

func (p *parser) mode() Mode {
	i := slices.IndexFunc(modeEnum.names, p.keyword)
	if i < 0 {
		p.unknown("mode", modeEnum.names)
	}
	return 1 << max(i, 0)
}
