package rules

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// A rule replaces an instruction that looks like its pattern by its result.
type rule struct {
	name            string
	pattern, result *term
	conditions      []*term // without any one of them the result would be wrong
	benefits        []*term // without any one of them it would be right, but no better
}

// when adds conditions, which are constant truth values. All must hold, in every lane.
func (r *rule) when(conditions ...*term) *rule {
	r.conditions = append(r.conditions, conditions...)
	return r
}

// paysIf is like when, for conditions on which only the worth of the rewrite depends. It ends a row.
func (r *rule) paysIf(benefits ...*term) {
	r.benefits = append(r.benefits, benefits...)
}

// A table is a list of rules. Of those that fit an instruction, the first is applied.
type table struct {
	rules []*rule

	// The index has the rules sorted by the op at the root of their patterns. Those of op start at starts[op].
	index  []candidate
	starts []uint16
}

// A candidate is a rule, with what it needs of an outline for each order of its first two sources.
type candidate struct {
	inOrder, swapped filter
	rule             *rule
}

// rule adds a row.
func (t *table) rule(name string, pattern, result *term) *rule {
	r := &rule{name: name, pattern: pattern, result: result}
	t.rules = append(t.rules, r)
	return r
}

func (t *table) buildIndex() {
	t.index = make([]candidate, len(t.rules))
	for i, r := range t.rules {
		f := filterOf(r.pattern)
		t.index[i] = candidate{f, f, r}
		if r.pattern.commutes() {
			t.index[i].swapped = filter{f.care.swapped(), f.want.swapped()}
		}
	}
	slices.SortStableFunc(t.index, func(c, d candidate) int { return cmp.Compare(c.rule.pattern.op, d.rule.pattern.op) })
	for i, c := range t.index {
		for len(t.starts) <= int(c.rule.pattern.op) {
			t.starts = append(t.starts, uint16(i))
		}
	}
	t.starts = append(t.starts, uint16(len(t.index)))
}

func (t *table) candidates(op nir.Op) []candidate {
	if int(op)+1 >= len(t.starts) {
		return nil
	}
	return t.index[t.starts[op]:t.starts[op+1]]
}
