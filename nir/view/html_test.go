package view

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/spv2nir/spv2nir/internal/nirtest"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

func page(t *testing.T, trace *Trace, title string) string {
	t.Helper()
	var out strings.Builder
	if err := trace.WriteHTML(&out, title); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var tags = regexp.MustCompile(`<[^>]*>`)

func TestPageShowsTheTextAndNothingElse(t *testing.T) {
	const hostile = `</title></div><script>alert("%0 // &lt;")</script>`
	s := sample(t)
	s.Funcs[0].Name, s.Funcs[1].Locals()[0].Name = hostile, hostile
	var trace Trace
	trace.Add(hostile, s)
	trace.Add("idle", s)
	got := page(t, &trace, hostile)
	if strings.Count(got, "<script>") != 1 || strings.Count(got, `class="code"`) != 1 || strings.Count(got, "no change") != 1 {
		t.Errorf("the page is:\n%s", got)
	}
	if diff := cmp.Diff(s.String(), html.UnescapeString(tags.ReplaceAllString(trace.columns[0].markup, ""))); diff != "" {
		t.Errorf("the column differs from the text (-want +got):\n%s", diff)
	}
}

var markedLine = regexp.MustCompile(`<div data-v="(\d+)".*`)

// ancestry returns for each instruction of the second column the place of the same in the first, or -1.
func ancestry(trace *Trace) (places []int) {
	before := map[string]int{}
	for i, match := range markedLine.FindAllStringSubmatch(trace.columns[0].markup, -1) {
		before[match[1]] = i + 1
	}
	for _, match := range markedLine.FindAllStringSubmatch(trace.columns[1].markup, -1) {
		places = append(places, before[match[1]]-1)
	}
	return places
}

func TestValuesAreFollowedThroughAPass(t *testing.T) {
	const text = `nir 1
		impl f (ptr<global>) {
			%address = load_param
			%p = deref_cast %address (global int)
			%unused = load_deref %p
			%a = load_deref %p
			%b = load_deref %p
			%m = mov %b
			%d = isub %a, %m
			store_deref %p, %d
		}`
	lower := func(f *nir.Func) {
		nir.Lower(f, nir.ISub, func(b *nir.Builder, v nir.Value) nir.Value { return b.IAdd(v.Src(0), b.INeg(v.Src(1))) })
	}
	clean := func(f *nir.Func) {
		f.Value(3).Remove()
		f.Value(6).ReplaceWith(f.Value(5))
	}
	for name, test := range map[string]struct {
		pass func(*nir.Func)
		want []int
	}{
		"a replacement takes over": {lower, []int{0, 1, 2, 3, 4, 5, -1, 6, 7, 8}},
		"ids stay":                 {clean, []int{0, 1, 3, 4, 6, 7, 8}},
		"ids change":               {func(f *nir.Func) { clean(f); f.Compact() }, []int{0, 1, 3, 4, 6, 7, 8}},
		"ids change and grow":      {func(f *nir.Func) { lower(f); f.Compact() }, []int{0, 1, 2, 3, 4, 5, -1, -1, 7, 8}},
	} {
		var trace Trace
		s := nirtest.Parse(t, text)
		trace.Add("before", s)
		test.pass(s.Funcs[0])
		trace.Add("after", s)
		if diff := cmp.Diff(test.want, ancestry(&trace)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestValuesAreFollowedIntoTheirCaller(t *testing.T) {
	s := nirtest.Parse(t, `nir 1
		impl square (int) -> int {
			%x = load_param
			%y = imul %x, %x
			return %y
		}
		impl f (int) -> int (linkage=export) {
			%x = load_param
			%y = call square (%x)
			%z = call square (%y)
			return %z
		}`)
	var trace Trace
	trace.Add("before", s)
	if err := pass.Run(t.Context(), s, pass.Options{After: trace.Add}, "inline"); err != nil {
		t.Fatal(err)
	}
	got := ancestry(&trace)
	if diff := cmp.Diff([]int{3, 1, 1, 6}, got[max(len(got)-4, 0):]); diff != "" {
		t.Errorf("(-want +got):\n%s\nin:\n%s", diff, s)
	}
}
