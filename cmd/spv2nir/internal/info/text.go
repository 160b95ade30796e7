package info

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
)

// A page lines up the columns of its rows, and leaves no space at their ends.
type page struct{ *tabwriter.Writer }

func (p page) heading(text string) { fmt.Fprint(p, "\f", text, "\f") }

func (p page) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = diag.Quote(cell)
	}
	fmt.Fprint(p, "  ", strings.TrimRight(strings.Join(cells, "\t"), "\t"), "\n")
}

// fact prints a row unless there is nothing to say.
func (p page) fact(name, value string) {
	if value != "" {
		p.row(name, value)
	}
}

func number[T int | int64 | uint32](n T) string { return strconv.FormatInt(int64(n), 10) }

// WriteText prints the report for people.
func (r *Report) WriteText(w io.Writer) error {
	out := bufio.NewWriter(w)
	p := page{tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)}
	fmt.Fprint(p, "module\n")
	for _, m := range r.Modules {
		p.fact("SPIR-V", m.Version)
		p.fact("capabilities", strings.Join(m.Capabilities, ", "))
		p.fact("extensions", strings.Join(m.Extensions, ", "))
	}
	p.fact("pointers", number(r.PointerBits)+" bits")
	p.fact("functions", number(r.Functions))
	p.fact("left out", r.Unsupported)
	for _, k := range r.Kernels {
		k.write(p)
	}
	section(p, "specialization constants", r.SpecConstants, func(c specConstant) {
		p.row(number(c.ID), c.Type, c.Default, c.Name)
	})
	r.Data.write(p)
	section(p, "printf", r.Printfs, func(info printfInfo) { info.write(p) })
	section(p, "imports", r.Imports, func(s importedSymbol) { p.row(s.Name, s.Demangled) })
	section(p, "contract", r.Contract, func(op contractOp) { op.write(p) })
	p.Flush()
	return out.Flush()
}

func section[T any](p page, heading string, items []T, write func(T)) {
	if len(items) > 0 {
		p.heading(heading)
	}
	for _, item := range items {
		write(item)
	}
}

func (k *kernel) write(p page) {
	p.heading("kernel " + k.Signature)
	for i, a := range k.Args {
		if i == 0 {
			p.row("argument", "kind", "offset", "size", "align", "access")
		}
		p.row(strings.TrimSpace(number(i)+" "+a.Name), a.Kind, number(a.Offset), number(a.Size), number(a.Align), strings.Join(a.Access, ", "))
	}
	for _, r := range k.Resources {
		place := fmt.Sprintf("set %d, binding %d", r.Set, r.Binding)
		if r.Mode == nir.ModePushConst.String() {
			place = number(r.Size) + " bytes"
		}
		p.row(r.Mode, place, r.Type, r.Name, strings.Join(r.Access, ", "))
	}
	p.Flush()
	p.fact("work-group size", dimensions(k.WorkgroupSize))
	p.fact("work-group size hint", dimensions(k.WorkgroupSizeHint))
	p.fact("largest work-group", dimensions(k.MaxWorkgroupSize))
	p.fact("sub-group size", unlessZero(k.SubgroupSize))
	p.fact("sub-groups", unlessZero(k.SubgroupsPerWorkgroup))
	p.fact("vector type hint", k.VecTypeHint)
	if k.Initializer {
		p.fact("runs", "before all other kernels")
	}
	if k.Finalizer {
		p.fact("runs", "after all other kernels")
	}
	p.fact("local memory", number(k.LocalMemSize)+" bytes")
	if k.LocalMemSize > 0 {
		p.fact("local alignment", number(int64(k.LocalMemAlign))+" bytes")
	}
	p.fact("private memory", number(k.PrivateMemSize)+" bytes")
	p.fact("features", strings.Join(k.Features, ", "))
	if k.Stats != nil {
		k.Stats.write(p)
	}
}

func unlessZero(n uint32) string {
	if n == 0 {
		return ""
	}
	return number(n)
}

func dimensions(size [3]uint32) string {
	if size == [3]uint32{} {
		return ""
	}
	return fmt.Sprintf("%d x %d x %d", size[0], size[1], size[2])
}

func (d *data) write(p page) {
	section(p, fmt.Sprintf("program data: %d bytes, aligned to %d", d.Size, d.Align), d.Vars, func(v variable) {
		space := "global"
		if v.ReadOnly {
			space = "constant"
		}
		p.row("at "+number(v.Offset), number(v.Size)+" bytes", space, v.Name)
	})
	p.Flush()
	for _, r := range d.Relocs {
		p.row("at "+number(r.Offset), "a pointer to "+strings.TrimPrefix(r.Symbol+" + "+number(r.Target), " + "))
	}
}

func (info *printfInfo) write(p page) {
	cells := []string{number(info.Index), strconv.Quote(info.Format), fmt.Sprint("argument sizes ", info.ArgSizes)}
	if len(info.Strings) > 0 {
		cells = append(cells, fmt.Sprintf("strings %q", info.Strings))
	}
	p.row(cells...)
}
