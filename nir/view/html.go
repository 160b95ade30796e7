package view

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

var (
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
)

// A Trace records a shader as passes change it. The zero Trace is empty and ready for use.
type Trace struct {
	columns  []column
	text     string // of the last column
	funcs    map[*nir.Func]*snapshot
	lineages int
}

type column struct {
	name         string
	markup       string // empty if the pass changed nothing
	instructions int
}

// Add records the shader as it is now, under the name of the pass that has just run. It has the
// type of the After option of package pass, and does not change the shader.
func (t *Trace) Add(pass string, s *nir.Shader) {
	var text, markup strings.Builder
	col, funcs := column{name: pass}, map[*nir.Func]*snapshot{}
	for f, lines := range sections(s) {
		snap := new(snapshot)
		if f != nil && f.HasBody() {
			snap = t.follow(f)
			funcs[f] = snap
		}
		col.instructions += len(snap.instrs)
		markLines(&markup, lines, snap)
		for _, line := range lines {
			text.WriteString(line.Text + "\n")
		}
	}
	if text.String() != t.text {
		col.markup = markup.String()
	}
	t.columns = append(t.columns, col)
	t.text = text.String()
	t.funcs = funcs
}

// follow takes a snapshot of f in which each instruction has a lineage.
func (t *Trace) follow(f *nir.Func) *snapshot {
	now, old := takeSnapshot(f), t.funcs[f]
	switch {
	case old == nil:
	case now.keepsIDs(old):
		now.inheritByID(old, f)
	default:
		now.inheritByLook(expand(old, now, t.funcs))
	}
	for i := range now.instrs {
		if r := &now.instrs[i]; r.lineage == 0 {
			t.lineages++
			r.lineage = t.lineages
			r.isNew = len(t.columns) > 0
		}
	}
	return now
}

func markLines(out *strings.Builder, lines []nir.Line, snap *snapshot) {
	var lineages []int // by printed number
	for _, line := range lines {
		if line.Value.IsValid() && line.Value.Bits() != 0 {
			lineages = append(lineages, snap.find(line.Value.ID()).lineage)
		}
	}
	for _, line := range lines {
		switch {
		case line.Value.IsValid():
			r, class := snap.find(line.Value.ID()), ""
			if r.isNew {
				class = ` class="new"`
			}
			fmt.Fprintf(out, `<div data-v="%d"%s>`, r.lineage, class)
		case line.Block.IsValid() || line.Func != nil && line == lines[0]:
			out.WriteString(`<div class="head">`)
		default:
			out.WriteString("<div>")
		}
		markText(out, line.Text, lineages)
		out.WriteString("</div>\n")
	}
}

// markText escapes a line, and wraps its values and its comment.
func markText(out *strings.Builder, text string, lineages []int) {
	closing := ""
	for text != "" {
		token := nextToken(text)
		number, err := strconv.Atoi(token[1:])
		text = text[len(token):]
		switch {
		case token[0] == '%' && err == nil && number < len(lineages):
			fmt.Fprintf(out, `<var data-v="%d">%s</var>`, lineages[number], token)
		case token == "//" && closing == "":
			out.WriteString("<i>//")
			closing = "</i>"
		default:
			out.WriteString(html.EscapeString(token))
		}
	}
	out.WriteString(closing)
}

// nextToken returns a string in quotes, a value, the start of a comment, or the text up to the next of these.
func nextToken(text string) string {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		return quoted
	}
	switch {
	case text[0] == '%':
		return text[:len(text)-len(strings.TrimLeft(text[1:], "0123456789"))]
	case strings.HasPrefix(text, "//"):
		return "//"
	}
	if n := strings.IndexAny(text[1:], `"%/`); n >= 0 {
		return text[:1+n]
	}
	return text
}

const pageHead = `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%[1]s</title>
<style>
%[2]s</style>
<header>
<h1>%[1]s</h1>
<p>Click a value or a line to follow it through the passes, and a heading to fold its column.
<span class="new">Marked lines</span> are new.</p>
<button type="button" id="clear">Clear highlights</button>
</header>
<main>
`

// WriteHTML writes a page that needs no other file, with a column for each call of [Trace.Add].
// A click on a value highlights it in all of them. The column of a pass that changed nothing is folded.
func (t *Trace) WriteHTML(w io.Writer, title string) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, pageHead, html.EscapeString(strings.ToValidUTF8(title, "\ufffd")), pageStyle)
	for _, col := range t.columns {
		name := html.EscapeString(strings.ToValidUTF8(col.name, "\ufffd"))
		if col.markup == "" {
			fmt.Fprintf(out, "<section class=\"folded same\"><h2>%s <small>no change</small></h2></section>\n", name)
			continue
		}
		fmt.Fprintf(out, `<section><h2><button type="button" aria-expanded="true">%s <small>%d instructions</small></button></h2>`, name, col.instructions)
		fmt.Fprintf(out, "\n<div class=\"code\">\n%s</div></section>\n", col.markup)
	}
	fmt.Fprintf(out, "</main>\n<script>\n%s</script>\n</html>\n", pageScript)
	return out.Flush() // which returns the first error of any write
}
