package launch

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
)

// A Result is what became of a launch.
type Result struct {
	Kernel string
	Args   []*Output // nil for an argument that is not memory
	Printf string
	Err    error
}

// An Output is the final content of a buffer, an image or a pipe.
type Output struct {
	Name string
	Type Type // to print it by, if known
	Data []byte
}

// A Printer writes results one at a time, so that only one need be in memory.
type Printer struct {
	out     *bufio.Writer
	json    bool
	total   int
	printed int
}

// NewPrinter returns a printer for a number of results, as a JSON array or for people.
func NewPrinter(w io.Writer, total int, asJSON bool) *Printer {
	return &Printer{out: bufio.NewWriter(w), json: asJSON, total: total}
}

// Print writes the next result. For people it leaves out the error, which is a diagnostic.
func (p *Printer) Print(r *Result) error {
	p.printed++
	if p.json {
		p.printJSON(r)
	} else {
		p.printText(r)
	}
	return p.out.Flush()
}

// Close ends the output.
func (p *Printer) Close() error {
	if p.json && p.printed == 0 {
		fmt.Fprint(p.out, "[")
	}
	if p.json {
		fmt.Fprint(p.out, "]\n")
	}
	return p.out.Flush()
}

func jsonString(s string) []byte {
	quoted, _ := json.Marshal(s) // which no string fails
	return quoted
}

func (p *Printer) printJSON(r *Result) {
	opening := ",\n "
	if p.printed == 1 {
		opening = "["
	}
	fmt.Fprintf(p.out, `%s{"kernel": %s, `, opening, jsonString(r.Kernel))
	if r.Err != nil {
		fmt.Fprintf(p.out, `"error": %s}`, jsonString(r.Err.Error()))
		return
	}
	fmt.Fprint(p.out, `"args": [`)
	for i, o := range r.Args {
		if i > 0 {
			fmt.Fprint(p.out, ", ")
		}
		if o == nil {
			fmt.Fprint(p.out, "null")
			continue
		}
		fmt.Fprint(p.out, `{"hex": "`)
		_, _ = hex.NewEncoder(p.out).Write(o.Data) // Flush reports it
		fmt.Fprint(p.out, `"}`)
	}
	fmt.Fprintf(p.out, `], "printf": %s}`, jsonString(r.Printf))
}

func (p *Printer) printText(r *Result) {
	if p.total > 1 && r.Err == nil {
		fmt.Fprintf(p.out, "// launch %d: %s\n", p.printed, diag.Quote(r.Kernel))
	}
	fmt.Fprint(p.out, r.Printf)
	if r.Printf != "" && !strings.HasSuffix(r.Printf, "\n") {
		fmt.Fprint(p.out, "\n")
	}
	for _, o := range r.Args {
		if o != nil {
			o.print(p.out)
		}
	}
}

// print writes o as a C array, of bytes if it is not whole values of a known type.
func (o *Output) print(out *bufio.Writer) {
	const width = 100
	typeName := "uchar"
	stride := 1
	format := func(value []byte) string { return fmt.Sprintf("0x%02x", value[0]) }
	if o.Type.Known() && len(o.Data)%o.Type.stride() == 0 {
		typeName = o.Type.String()
		stride = o.Type.stride()
		format = o.Type.formatValue
	}
	column, _ := fmt.Fprintf(out, "%s %s[%d] = {", typeName, diag.Quote(o.Name), len(o.Data)/stride)
	separator := ""
	for value := range slices.Chunk(o.Data, stride) {
		text := format(value)
		column += len(separator) + len(text)
		if column >= width && separator != "" {
			separator = ",\n  "
			column = 2 + len(text)
		}
		fmt.Fprint(out, separator, text)
		separator = ", "
	}
	fmt.Fprint(out, "}\n")
}

func (t Type) formatValue(value []byte) string {
	components := make([]string, t.lanes)
	for i := range components {
		components[i] = t.Format(littleEndian(value[i*t.size:][:t.size]))
	}
	if t.lanes == 1 {
		return components[0]
	}
	return "(" + strings.Join(components, ", ") + ")"
}
