package conform

import "fmt"

// A Report is the outcome of a run. It marshals to the JSON of "spv2nir conform --json".
type Report struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
	// Command, if the caller sets it, is the command line that repeats the run for the overload whose
	// name is appended. The table and the page show it beside each failure.
	Command string `json:"command,omitempty"`
	// Results has one element for each overload, in the order of the grammar.
	Results []Result `json:"results"`
}

// A Result is the outcome of testing one overload.
type Result struct {
	Name        string `json:"name"`
	Instruction string `json:"instruction"`
	// Type is the element type, as in "float", or for a conversion "float to int".
	Type  string `json:"type"`
	Width int    `json:"width"`
	// Lowering says what the instruction became: the name of one ALU op, "inline" for several,
	// "mathlib", "libclc" or "libclc, corrected", and then perhaps ", via float".
	Lowering string `json:"lowering,omitempty"`

	Status Status `json:"status"`
	// Reason says why the overload was skipped, or could not be compiled or run.
	Reason string `json:"reason,omitempty"`
	// Inputs counts the sets of operands that were tried, and Wrong those with a wrong result.
	Inputs int `json:"inputs"`
	Wrong  int `json:"wrong"`
	// Whole is set if an exhaustive run has passed on every input that there is.
	Whole bool `json:"whole,omitempty"`

	Bound Bound `json:"bound"`
	// Error is the greatest error in the unit of Bound, or in ULP if that has none. A result that
	// is wrong beyond measure, such as a NaN for a number, counts only in Wrong.
	Error float64 `json:"error"`
	// Worst is the input that came off worst, or nil if every result was exact.
	Worst *Case `json:"worst,omitempty"`
	// Cost is set if [Options.Cost] is, and the overload passed.
	Cost *Cost `json:"cost,omitempty"`

	profile *profile
}

// A Status says whether an overload conforms.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Case is one input with its results. Floating-point values are in hexadecimal, as in C.
// Where a pointer is written through, what it points to is the second result.
type Case struct {
	Operands []string `json:"operands"`
	Got      []string `json:"got"`
	// Want is the right results, rounded to nearest.
	Want []string `json:"want"`
}

func newReport(results []Result) *Report {
	r := &Report{Results: results}
	for _, result := range results {
		switch result.Status {
		case Passed:
			r.Passed++
		case Failed:
			r.Failed++
		case Skipped:
			r.Skipped++
		}
	}
	return r
}

// String returns the counts, as in "12 passed, 0 failed, 0 skipped".
func (r *Report) String() string {
	return fmt.Sprintf("%d passed, %d failed, %d skipped", r.Passed, r.Failed, r.Skipped)
}

// A row is the results of one instruction and element type.
type row struct {
	*Report
	// Worst is the result that stands for the row: a failure, or else the one nearest to its bound.
	Worst *Result
}

func (r *Report) rows() []row {
	var rows []row
	for rest := r.Results; len(rest) > 0; {
		worst, n := &rest[0], 1
		for ; n < len(rest) && rest[n].Instruction == worst.Instruction && rest[n].Type == worst.Type; n++ {
			if rest[n].severity() > worst.severity() {
				worst = &rest[n]
			}
		}
		rows = append(rows, row{newReport(rest[:n]), worst})
		rest = rest[n:]
	}
	return rows
}

// severity is the share of its bound that a passing overload uses. A failed one has more, and a skipped one less.
func (r *Result) severity() float64 {
	switch {
	case r.Status == Failed:
		return 2
	case r.Status == Skipped:
		return -1
	case r.Error == 0:
		return 0
	}
	return r.Error / r.Bound.Limit
}
