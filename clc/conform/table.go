package conform

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// WriteTable writes a line for each instruction and element type, then each failure, then the counts.
func (r *Report) WriteTable(w io.Writer) error {
	var text bytes.Buffer
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "instruction\ttype\toverloads\tlowered as\tworst error\tbound\tworst input")
	for _, row := range r.rows() {
		w := row.Worst
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", w.Instruction, w.Type, row.tally(), w.Lowering, w.errorText(), w.Bound, w.Worst.operands())
	}
	if err := table.Flush(); err != nil {
		return err
	}
	var out bytes.Buffer
	for line := range bytes.Lines(text.Bytes()) {
		fmt.Fprintf(&out, "%s\n", bytes.TrimSpace(line))
	}
	r.writeSummary(&out)
	_, err := out.WriteTo(w)
	return err
}

// WriteMarkdown is [Report.WriteTable] with a line for each overload, in the form that docs/math.md has.
// It suits an exhaustive run, or one that counts instructions.
func (r *Report) WriteMarkdown(w io.Writer) error {
	header := []string{"Function", "Allowed", "Worst found", "Where", "Inputs"}
	withCost := slices.ContainsFunc(r.Results, func(r Result) bool { return r.Cost != nil })
	if withCost {
		header = append(header, "Instructions", "libclc's")
	}
	var out bytes.Buffer
	fmt.Fprintf(&out, "| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, result := range r.Results {
		cells := []string{"`" + result.Name + "`", result.Bound.String(), result.errorText(), result.Worst.operands(), strconv.Itoa(result.Inputs)}
		if result.Whole {
			cells[len(cells)-1] = "all"
		}
		if cost := cmp.Or(result.Cost, &Cost{}); withCost {
			cells = append(cells, countText(cost.Mathlib), countText(cost.Libclc))
		}
		fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | "))
	}
	r.writeSummary(&out)
	_, err := out.WriteTo(w)
	return err
}

func countText(n float64) string {
	if n == 0 {
		return "-"
	}
	return strconv.FormatFloat(n, 'f', 0, 64)
}

func (r *Report) writeSummary(out *bytes.Buffer) {
	for _, failure := range r.failures() {
		fmt.Fprintf(out, "\nFAIL %s: %s\n", failure.Name, strings.Join(r.explain(failure), "\n    "))
	}
	out.WriteByte('\n')
	for _, reason := range r.skipReasons() {
		fmt.Fprintln(out, reason)
	}
	fmt.Fprintln(out, r)
}

func (r row) tally() string {
	switch total := len(r.Results); {
	case r.Failed > 0:
		return fmt.Sprintf("%d of %d FAILED", r.Failed, total)
	case r.Skipped == total:
		return fmt.Sprintf("%d skipped", total)
	case r.Skipped > 0:
		return fmt.Sprintf("%d ok, %d skipped", r.Passed, r.Skipped)
	}
	return fmt.Sprintf("%d ok", r.Passed)
}

func (r *Result) errorText() string {
	switch {
	case r.Inputs == 0:
		return "-"
	case r.Status == Failed && r.Error <= r.Bound.Limit:
		return "wrong"
	}
	return strconv.FormatFloat(r.Error, 'g', 4, 64)
}

func (c *Case) operands() string {
	if c == nil {
		return ""
	}
	return strings.Join(c.Operands, ", ")
}

func (r *Report) failures() []*Result {
	var failures []*Result
	for i := range r.Results {
		if r.Results[i].Status == Failed {
			failures = append(failures, &r.Results[i])
		}
	}
	return failures
}

// explain returns the lines that tell of a failure.
func (r *Report) explain(f *Result) []string {
	lines := []string{f.Reason}
	if f.Reason == "" {
		lines = []string{
			fmt.Sprintf("%d of %d inputs give a wrong result (bound: %s)", f.Wrong, f.Inputs, f.Bound),
			"input " + f.Worst.operands(),
			"got   " + strings.Join(f.Worst.Got, ", "),
			"want  " + strings.Join(f.Worst.Want, ", "),
		}
	}
	if r.Command != "" {
		lines = append(lines, "rerun "+r.Command+" "+f.Name)
	}
	return lines
}

// skipReasons returns a line for each reason for which overloads were skipped.
func (r *Report) skipReasons() []string {
	var reasons []string
	counts := map[string]int{}
	for _, result := range r.Results {
		if result.Status == Skipped {
			counts[result.Reason]++
			if counts[result.Reason] == 1 {
				reasons = append(reasons, result.Reason)
			}
		}
	}
	for i, reason := range reasons {
		reasons[i] = fmt.Sprintf("SKIP %d: %s", counts[reason], reason)
	}
	return reasons
}
