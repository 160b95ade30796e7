package conform

import (
	_ "embed"
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
)

//go:embed page.css
var pageStyle string

// A page is HTML in the making. It does without package html/template, whose use of reflection
// would keep the linker from dropping unused methods in every program that imports this one.
type page struct{ strings.Builder }

// add writes markup, with each %s replaced by an escaped text.
func (p *page) add(markup string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(markup, "%s")
		p.WriteString(before + html.EscapeString(text))
		markup = after
	}
	p.WriteString(markup + "\n")
}

// WriteHTML writes one page that needs no other file and no script: the failures, a matrix of
// instructions and types, and a plot of the errors of each instruction that is allowed any.
func (r *Report) WriteHTML(w io.Writer) error {
	var p page
	p.add(`<!DOCTYPE html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">`)
	p.add(`<title>OpenCL.std conformance</title><style>` + pageStyle + `</style><h1>OpenCL.std conformance</h1>`)
	p.add(`<p class="counts %s">%s</p>`, string(r.status()), r.String())
	if r.Command != "" {
		p.add(`<p><code>%s</code></p>`, r.Command)
	}
	for _, reason := range r.skipReasons() {
		p.add(`<p>%s</p>`, reason)
	}
	p.failures(r)
	rows := r.rows()
	p.matrices(rows)
	p.plots(rows)
	_, err := io.WriteString(w, p.String())
	return err
}

func (r *Report) status() Status {
	switch {
	case r.Failed > 0:
		return Failed
	case r.Skipped > 0:
		return Skipped
	}
	return Passed
}

func (p *page) failures(r *Report) {
	if r.Failed > 0 {
		p.add(`<h2>Failures</h2>`)
	}
	for _, f := range r.failures() {
		lines := r.explain(f)
		p.add(`<details id="%s"><summary><b>%s</b>: %s</summary><pre>%s</pre></details>`, f.Name, f.Name, lines[0], strings.Join(lines[1:], "\n"))
	}
}

// A matrixLine is the rows of a report that share a line of a matrix, by column.
type matrixLine struct {
	title string
	cells map[string]row
}

// columnOf returns the title of a row's line and of its column. A conversion has a line for each source type.
func columnOf(r row) (line, column string) {
	line, column = r.Worst.Instruction, r.Worst.Type
	if from, to, ok := strings.Cut(column, " to "); ok {
		line = line + " from " + from
		column = to
	}
	for _, t := range slices.Concat(signed, unsigned) {
		if column == t.String() {
			return line, integerColumn(t)
		}
	}
	return line, column
}

func integerColumn(t clc.Base) string { return fmt.Sprintf("%d-bit", t.Bits()) }

// matrices draws one table for the instructions on floating point alone, and one for the others.
func (p *page) matrices(rows []row) {
	var lines []matrixLine
	for _, r := range rows {
		title, column := columnOf(r)
		if len(lines) == 0 || lines[len(lines)-1].title != title {
			lines = append(lines, matrixLine{title, map[string]row{}})
		}
		lines[len(lines)-1].cells[column] = r
	}
	floating := []string{"half", "float", "double"}
	var integers []string
	for _, t := range signed {
		integers = append(integers, integerColumn(t))
	}
	var onFloats, others []matrixLine
	for _, line := range lines {
		if slices.ContainsFunc(integers, func(column string) bool { return line.cells[column].Report != nil }) {
			others = append(others, line)
		} else {
			onFloats = append(onFloats, line)
		}
	}
	p.add(`<h2>Matrix</h2><p>A cell stands for all widths, address spaces and modes. It shows the worst error beside its bound
and how the instruction is lowered; its bar is the share of the bound that is used. Point at it for the worst input.</p>`)
	p.matrix(floating, onFloats)
	p.matrix(slices.Concat(integers, floating), others)
}

func (p *page) matrix(columns []string, lines []matrixLine) {
	if len(lines) == 0 {
		return
	}
	p.add(`<div class="matrix"><table><thead><tr><th>instruction`)
	for _, column := range columns {
		p.add(`<th>%s`, column)
	}
	p.add(`<tbody>`)
	for _, line := range lines {
		p.add(`<tr><th>%s`, line.title)
		for _, column := range columns {
			p.cell(line.cells[column])
		}
	}
	p.add(`</table></div>`)
}

func (p *page) cell(r row) {
	if r.Report == nil {
		p.add(`<td>`)
		return
	}
	w, hint := r.Worst, r.tally()
	if w.Worst != nil {
		hint += "; worst input of " + w.Name + ": " + w.Worst.operands()
	}
	p.add(`<td class="%s" style="--used:%s" title="%s">`, string(r.status()), fmt.Sprintf("%.0f%%", 100*min(max(w.severity(), 0), 1)), hint)
	switch {
	case r.Failed > 0:
		p.add(`<a href="#%s">%s</a>`, w.Name, r.tally())
	case r.Passed == 0:
		p.add(`skipped`)
	case w.Bound.Unit == "":
		p.add(`exact`)
	default:
		p.add(`<a href="#plot-%s">%s</a> / %s`, w.Instruction, w.errorText(), w.Bound.String())
	}
	p.add(`<small>%s</small>`, w.Lowering)
}

func (p *page) plots(rows []row) {
	instruction := ""
	for _, r := range rows {
		plotted := slices.DeleteFunc(slices.Clone(r.Results), func(r Result) bool { return r.profile == nil })
		if len(plotted) == 0 {
			continue
		}
		if instruction == "" {
			p.add(`<h2>Errors</h2><p>The greatest error by the magnitude of the first operand. The dashed line is the bound;
where it is missing, the bound lies far above the plot.</p><div class="plots">`)
		}
		if instruction != r.Worst.Instruction {
			instruction = r.Worst.Instruction
			p.add(`<h3 id="plot-%s">%s</h3>`, instruction, instruction)
		}
		p.plot(&plotted[len(plotted)-1])
	}
	if instruction != "" {
		p.add(`</div>`)
	}
}

// plot draws a profile as bars. Errors beyond twice the bound are cut off.
func (p *page) plot(r *Result) {
	const left, step, height, top = 4, 4, 80, 4
	ceiling := min(max(r.Error, r.Bound.Limit), 2*r.Bound.Limit)
	if r.Error < r.Bound.Limit/64 {
		ceiling = max(r.Error, math.SmallestNonzeroFloat32)
	}
	y := func(off float64) float64 { return top + height*(1-min(off/ceiling, 1)) }
	var bars [2]strings.Builder // within the bound, and beyond it
	for i, off := range r.profile.errors {
		bar := &bars[0]
		if float64(off) > r.Bound.Limit {
			bar = &bars[1]
		}
		if off > 0 {
			fmt.Fprintf(bar, "M%d %dV%.0f", left+step*i+step/2, top+height, min(y(float64(off)), top+height-1))
		}
	}
	p.add(`<figure><figcaption>%s <span>%s / %s</span></figcaption>`, r.Name, r.errorText(), r.Bound.String())
	p.add(`<svg viewBox="0 0 296 102" role="img" aria-label="errors of %s"><path class="bars" d="%s"/><path class="bars over" d="%s"/>`,
		r.Name, bars[0].String(), bars[1].String())
	p.add(fmt.Sprintf(`<path class="axis" d="M%d %dh%d"/>`, left, top+height, step*profileSteps))
	if r.Bound.Limit <= ceiling {
		p.add(fmt.Sprintf(`<path class="bound" d="M%d %.0fh%d"/>`, left, y(r.Bound.Limit), step*profileSteps))
	}
	for _, exponent := range []int{-512, -64, -8, 0, 8, 64, 512} {
		if x := r.profile.position(float64(exponent)); 0 < x && x < 1 {
			p.add(fmt.Sprintf(`<text x="%.0f" y="99">2<tspan dy="-4">%d</tspan></text>`, left+step*profileSteps*x, exponent))
		}
	}
	p.add(`</svg></figure>`)
}
