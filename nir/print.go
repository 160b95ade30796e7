package nir

import (
	"bufio"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/printf"
)

// textVersion is that of the text form, which docs/formats.md describes.
const textVersion = 2

// String returns s in the text form, which [ParseText] reads. The shader need not be valid.
func (s *Shader) String() string { return printed(func(p *printer) { p.shader(s) }) }

// String returns f in the text form, after the struct types that it uses.
func (f *Func) String() string { return printed(func(p *printer) { p.loneFunc(f) }) }

// Listing returns the function at fault with the error under its line, or for a fault outside any
// function just the error. Values and blocks are numbered by their ids, as in the message.
func (e *ValidationError) Listing() string {
	if e.Func == nil {
		return e.Error() + "\n"
	}
	return printed(func(p *printer) {
		p.fault = e
		p.loneFunc(e.Func)
	})
}

// WriteText writes what [Shader.String] returns, one function at a time.
func (s *Shader) WriteText(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	newPrinter(func(text []byte, _ Line) bool {
		_, err := out.Write(text)
		return err == nil
	}).shader(s)
	return out.Flush() // which returns the first error of any write
}

// A Line is one line of the text form, with what it shows.
type Line struct {
	Text  string // without the newline
	Func  *Func  // nil outside functions
	Block Block  // for a block's label and its instructions
	Value Value  // for an instruction
}

// Lines yields the lines of [Shader.String], for tools that decorate them.
func (s *Shader) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		newPrinter(func(text []byte, line Line) bool {
			line.Text = string(text[:len(text)-1])
			return yield(line)
		}).shader(s)
	}
}

func printed(write func(*printer)) string {
	var out strings.Builder
	write(newPrinter(func(text []byte, _ Line) bool {
		out.Write(text)
		return true
	}))
	return out.String()
}

// A printer gathers the lines of one top-level item at a time, so that the struct types and long
// strings that the item is first to need can be declared ahead of it.
type printer struct {
	emit    func(text []byte, line Line) bool
	stopped bool
	text    []byte
	ends    []lineEnd
	needed  []string // lines of declarations

	pointerBits int
	fault       *ValidationError

	funcs   labels[*Func]
	vars    labels[*Variable]
	structs labels[*Type]
	types   map[*Type]string
	fields  map[*Type][]string
	long    map[string]string
	printfs table[*printf.Info]

	body bodyPrinter
}

type lineEnd struct {
	offset       int
	block, value uint32
}

func newPrinter(emit func([]byte, Line) bool) *printer {
	p := &printer{emit: emit, types: map[*Type]string{}, fields: map[*Type][]string{}, long: map[string]string{}}
	p.body.printer = p
	return p
}

func (p *printer) put(parts ...string) {
	for _, part := range parts {
		p.text = append(p.text, part...)
	}
}

func (p *printer) putInt(n int64) { p.text = strconv.AppendInt(p.text, n, 10) }

func (p *printer) endLineOf(block, value uint32) {
	p.text = append(p.text, '\n')
	p.ends = append(p.ends, lineEnd{len(p.text), block, value})
}

func (p *printer) line(parts ...string) {
	p.put(parts...)
	p.endLineOf(0, 0)
}

// flush emits the lines gathered, which belong to f unless it is nil.
func (p *printer) flush(f *Func) {
	for _, text := range p.needed {
		p.stopped = p.stopped || !p.emit([]byte(text+"\n"), Line{})
	}
	start := 0
	for _, end := range p.ends {
		p.stopped = p.stopped || !p.emit(p.text[start:end.offset], Line{Func: f, Block: f.block(end.block), Value: f.value(end.value)})
		start = end.offset
	}
	p.text = p.text[:0]
	p.ends = p.ends[:0]
	p.needed = p.needed[:0]
}

func (p *printer) gap() {
	p.flush(nil)
	p.line()
	p.flush(nil)
}

func (p *printer) shader(s *Shader) {
	p.pointerBits = s.PointerBits
	p.line("nir ", strconv.Itoa(textVersion), attrList(formatAttrs(p, shaderAttrs, s)))
	for i, info := range s.Printfs {
		if i == 0 {
			p.gap()
		}
		p.printfs.items = append(p.printfs.items, info)
		p.printf(i+1, info)
	}
	for i, v := range s.Vars {
		if i == 0 {
			p.gap()
		}
		p.variable(v, p.varLabel(v), "")
	}
	for _, e := range s.Entries {
		p.gap()
		p.entry(e)
	}
	inList := false // of declarations, which need no gaps between them
	for _, f := range s.Funcs {
		if p.stopped {
			return
		}
		declared := f == nil || !f.HasBody()
		if !declared || !inList {
			p.gap()
		}
		inList = declared
		p.function(f)
	}
	p.flush(nil)
}

func (p *printer) loneFunc(f *Func) {
	p.pointerBits = f.PointerBits()
	for _, v := range f.Globals() {
		p.varLabel(v)
	}
	p.function(f)
}

func (p *printer) printf(index int, info *printf.Info) {
	p.put("decl_printf ", strconv.Itoa(index))
	if info == nil {
		p.line(" ", missingText)
		return
	}
	for rest := info.Strings; rest != ""; {
		var s string
		s, rest, _ = strings.Cut(rest, "\x00")
		p.put(" ", strconv.Quote(s))
	}
	p.line(attrList(formatAttrs(p, printfAttrs, info)))
}

func (p *printer) variable(v *Variable, label, indent string) {
	if v == nil {
		p.line(indent, "decl_var ", missingText)
		return
	}
	p.put(indent, "decl_var ", v.Mode.String(), " ", p.typeName(v.Type), " ", label, attrList(formatAttrs(p, variableAttrs, v)))
	if v.Init != nil {
		p.initializer(v)
	}
	p.line()
}

func (p *printer) entry(e *Entry) {
	if e == nil {
		p.line("entry ", missingText)
		return
	}
	name := p.name(e.Name)
	p.put("entry ", name)
	if label := p.funcLabel(e.Func); label != name {
		p.put(" = ", label)
	}
	p.put(attrList(formatAttrs(p, entryAttrs, e)))
	if len(e.Args) > 0 {
		p.line(" {")
		for i := range e.Args {
			p.line(indentUnit, "arg ", p.varLabel(e.Args[i].Var), attrList(formatAttrs(p, argAttrs, &e.Args[i])))
		}
		p.put("}")
	}
	p.line()
}

func (p *printer) function(f *Func) {
	switch {
	case f == nil:
		p.line("decl_function ", missingText)
	case f.HasBody():
		p.body.function(f)
	default:
		p.signature("decl_function", f)
		p.line(attrList(formatAttrs(p, funcAttrs, f)))
		p.showFault(Block{}, Value{})
	}
	p.flush(f)
}

func (p *printer) signature(keyword string, f *Func) {
	p.put(keyword, " ", p.funcLabel(f), " (")
	for i, param := range f.Params {
		p.put(separator(i), p.typeName(param.Type))
		if param.Name != "" {
			p.put(" ", p.name(param.Name))
		}
	}
	p.put(")")
	if f.Result != nil {
		p.put(" -> ", p.typeName(f.Result))
	}
}

// showFault adds a line with the error being shown, if this is its place.
func (p *printer) showFault(b Block, v Value) {
	if e := p.fault; e != nil && e.Value.id == v.id && (v.id != 0 || e.Block.id == b.id) {
		p.line("// ^^^ error: ", e.Err.Error())
	}
}

func separator(i int) string {
	if i == 0 {
		return ""
	}
	return ", "
}

func attrList(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return " (" + strings.Join(items, ", ") + ")"
}

func formatAttrs[T any](p *printer, attrs []attr[T], of *T) (items []string) {
	for _, a := range attrs {
		if s := a.slot(of); s.isSet() {
			items = append(items, strings.TrimSuffix(a.name+"="+s.format(p), "="))
		}
	}
	return items
}

func (flagSlot) format(*printer) string        { return "" }
func (s numberSlot[T]) format(*printer) string { return strconv.FormatInt(int64(*s.at), 10) }
func (s stringSlot) format(p *printer) string  { return p.quote(*s.at) }
func (s typeSlot) format(p *printer) string    { return p.typeName(*s.at) }
func (s enumSlot[T]) format(*printer) string   { return s.enum.format(uint32(*s.at)) }
func (s dimsSlot) format(*printer) string      { return numberList(s.at[:]) }
func (s listSlot) format(*printer) string      { return numberList(*s.at) }

func numberList[T int | uint32](numbers []T) string {
	items := make([]string, len(numbers))
	for i, n := range numbers {
		items[i] = strconv.FormatInt(int64(n), 10)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func decimal(n uint32) string { return strconv.FormatUint(uint64(n), 10) }
