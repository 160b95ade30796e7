package view

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spv2nir/spv2nir/nir"
)

// WriteDot writes the control-flow graphs of a valid shader in Graphviz's language: a cluster
// for each function, and a node with its text for each block. Declared merges are dashed edges.
func WriteDot(w io.Writer, s *nir.Shader) error {
	if err := s.Validate(); err != nil {
		return err
	}
	d := dotWriter{out: bufio.NewWriter(w)}
	fmt.Fprintln(d.out, "digraph nir {")
	fmt.Fprintln(d.out, `  graph [fontname="monospace", labeljust=l];`)
	fmt.Fprintln(d.out, `  node [fontname="monospace", fontsize=10, shape=box];`)
	fmt.Fprintln(d.out, `  edge [fontname="monospace", fontsize=10];`)
	for f, lines := range sections(s) {
		if f != nil && f.HasBody() {
			d.function(f, lines)
		}
	}
	fmt.Fprintln(d.out, "}")
	return d.out.Flush() // which returns the first error of any write
}

type dotWriter struct {
	out   *bufio.Writer
	funcs int
	nodes []string // of the current function, by block id
}

func (d *dotWriter) function(f *nir.Func, lines []nir.Line) {
	fmt.Fprintf(d.out, "  subgraph cluster_%d {\n    label=%s;\n", d.funcs, dotLabel([]string{lines[0].Text}))
	d.nodes = make([]string, f.BlockBound())
	var blocks []nir.Block
	texts, indent := make([][]string, f.BlockBound()), 0
	for _, line := range lines {
		b := line.Block
		if !b.IsValid() {
			continue
		}
		if !line.Value.IsValid() { // the block's label
			d.nodes[b.ID()] = fmt.Sprintf("f%d_b%d", d.funcs, len(blocks))
			blocks = append(blocks, b)
			indent = len(line.Text) - len(strings.TrimLeft(line.Text, " "))
		}
		texts[b.ID()] = append(texts[b.ID()], line.Text[indent:])
	}
	for _, b := range blocks {
		fmt.Fprintf(d.out, "    %s [label=%s];\n", d.nodes[b.ID()], dotLabel(texts[b.ID()]))
	}
	for _, b := range blocks {
		d.edges(b)
	}
	fmt.Fprintln(d.out, "  }")
	d.funcs++
}

func (d *dotWriter) edges(b nir.Block) {
	for i := range b.NumSuccs() {
		fmt.Fprintf(d.out, "    %s -> %s [label=%q];\n", d.nodes[b.ID()], d.nodes[b.Succ(i).ID()], edgeName(b.Terminator(), i))
	}
	merge, cont := b.Merge()
	d.declared(b, merge, "merge")
	d.declared(b, cont, "continue")
}

func (d *dotWriter) declared(from, to nir.Block, name string) {
	if to.IsValid() {
		const look = "style=dashed, color=gray, fontcolor=gray, constraint=false"
		fmt.Fprintf(d.out, "    %s -> %s [label=%q, %s];\n", d.nodes[from.ID()], d.nodes[to.ID()], name, look)
	}
}

func edgeName(terminator nir.Value, i int) string {
	switch {
	case terminator.Op() == nir.Branch:
		return strconv.FormatBool(i == 0)
	case terminator.Op() != nir.Switch:
		return ""
	case i == 0:
		return "default"
	}
	return strconv.FormatUint(terminator.Case(i-1).Value, 10)
}

// dotLabel quotes lines of the text form, which hold no control characters, and aligns them left.
// Graphviz refuses very long strings, so each line is a string of its own and is cut short if need be.
func dotLabel(lines []string) string {
	const maxLine = 1000
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;") // Graphviz expands entities
	return strings.Join(each(lines, func(line string) string {
		line = strings.TrimSuffix(line, " {")
		if utf8.RuneCountInString(line) > maxLine {
			line = string([]rune(line)[:maxLine]) + "..."
		}
		return `"` + escape.Replace(line) + `\l"`
	}), " +\n      ")
}
