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

// paysIf is like when, for conditions on which only the worth of the rewrite depends.
func (r *rule) paysIf(benefits ...*term) *rule {
	r.benefits = append(r.benefits, benefits...)
	return r
}

// A table is a list of rules. Of those that fit an instruction, the first is applied.
type table struct {
	rules []*rule

	// The index has the rules sorted by the op at the root of their patterns. Those of op start at starts[op].
	index  []candidate
	starts []uint16
}

// A candidate is a rule, with the ops of the first two sources that it needs. Zero stands for any op.
// Looking at these alone rules out nearly all rules that do not fit.
type candidate struct {
	first, second nir.Op
	commutes      bool
	rule          *rule
}

func (c candidate) admits(first, second nir.Op) bool {
	return c.admitsInOrder(first, second) || c.commutes && c.admitsInOrder(second, first)
}

func (c candidate) admitsInOrder(first, second nir.Op) bool {
	return (c.first == 0 || c.first == first) && (c.second == 0 || c.second == second)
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
		root := r.pattern
		t.index[i] = candidate{first: root.srcs[0].op, commutes: root.commutes(), rule: r}
		if root.op.NumSrcs() > 1 {
			t.index[i].second = root.srcs[1].op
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
