// Package view shows shaders to people and to other programs: as JSON, as a Graphviz graph, and
// as a page of HTML with the IR after each pass side by side. Values and blocks have the numbers
// that they have in the text form.
package view

import (
	"iter"

	"github.com/spv2nir/spv2nir/nir"
)

// sections yields the lines of s in runs that belong to one function, or with nil to none.
func sections(s *nir.Shader) iter.Seq2[*nir.Func, []nir.Line] {
	return func(yield func(*nir.Func, []nir.Line) bool) {
		var run []nir.Line
		for line := range s.Lines() {
			if len(run) > 0 && run[0].Func != line.Func {
				if !yield(run[0].Func, run) {
					return
				}
				run = nil
			}
			run = append(run, line)
		}
		yield(run[0].Func, run)
	}
}
