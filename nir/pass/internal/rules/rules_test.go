package rules

import (
	"errors"
	"flag"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/nir"
)

var effort = flag.Int("effort", 1, "multiply the number of instances of each rule by this")

// allRules yields each rule with its table.
func allRules() iter.Seq2[*table, *rule] {
	return func(yield func(*table, *rule) bool) {
		for _, table := range tables {
			for _, row := range table().rules {
				if !yield(table(), row) {
					return
				}
			}
		}
	}
}

// String gives a pattern in the form of the tables.
func (t *term) String() string {
	switch {
	case t.kind == instructionKind:
		var srcs []string
		for _, src := range t.sources() {
			srcs = append(srcs, src.String())
		}
		return t.op.String() + "(" + strings.Join(srcs, ",") + ")"
	case t.slot != 0:
		return string("  xyzwpqabcnk"[t.slot])
	case t.kind == undefinedKind:
		return "undefined"
	}
	return fmt.Sprintf("%#x", t.number)
}

func (r *rule) String() string { return r.name + ":" + r.pattern.String() }

func (t *term) contains(is func(*term) bool) bool {
	return is(t) || slices.ContainsFunc(t.sources(), func(src *term) bool { return src.contains(is) })
}

// targetFunc makes a function a [Target].
type targetFunc func(op nir.Op, srcBits, bits int) bool

func (has targetFunc) Has(op nir.Op, srcBits, bits int) bool { return has(op, srcBits, bits) }

var hasAll = targetFunc(func(nir.Op, int, int) bool { return true })

// A proof tries one rule on many instances of its pattern.
type proof struct {
	row      *rule
	alone    *table // has just the row, and applies it whether it pays or not
	random   *rand.Rand
	builder  *nir.Builder
	thorough [65]bool // by size: an instance has had all inputs
}

func newProof(row *rule, seed uint64) *proof {
	p := &proof{row: row, alone: new(table), random: rand.New(rand.NewPCG(seed, 1))}
	p.alone.rule(row.name, row.pattern, row.result).when(row.conditions...)
	p.alone.buildIndex()
	return p
}

// attempts returns how many instances the rule is worth: more where there is more to choose.
func (p *proof) attempts() int {
	hasChoices := func(t *term) bool { return t.isConstant && t.slot != 0 || t.op != 0 && isOnFloats(t.op) }
	switch {
	case len(p.row.conditions) > 0:
		return 640 // the first 512 have each byte for their first constant
	case p.row.pattern.contains(hasChoices) || p.row.result.keeps != 0:
		return 384
	}
	return 48
}

// next returns the i'th trial, or nil. Half of the trials have 8 bits, and take each value in turn for their first constant.
func (p *proof) next(i int) *trial {
	if p.builder == nil || p.builder.Func().ValueBound() > 2000 {
		p.builder = newFunc()
	}
	r := p.random
	in := &instance{Builder: p.builder, random: r, bits: oneOf(r, allSizes...), lanes: oneOf(r, 1, 1, 1, 1, 1, 3), firstConstant: -1}
	in.mode = oneOf(r, 0, nir.FloatMode(r.IntN(64)))
	if i%2 == 0 && i < 2*256 {
		in.bits = 8
		in.firstConstant = i / 2 * 167 % 256 // spreads the first few over the range
	}
	in.instantiate(p.row.pattern)
	if in.failed {
		return nil
	}
	return &trial{instance: in, maxInputs: 256, restricted: len(p.row.conditions) > 0, uses: 1}
}

func (t *trial) rewriter(target Target) *Rewriter {
	return &Rewriter{Mode: t.mode, Target: target, Facts: t}
}

// rewrite applies a table to the root, and returns the result with the instructions that were built for it.
func (t *trial) rewrite(table *table, target Target) (result nir.Value, built []nir.Value) {
	r := t.rewriter(target)
	row := r.find(table, t.root, outlineOf(t.root))
	if row == nil {
		return nir.Value{}, nil
	}
	first := t.Func().ValueBound()
	result = r.match.buildResult(t.Builder, row)
	for id := first; id < t.Func().ValueBound(); id++ {
		built = append(built, t.Func().Value(id))
	}
	return result, built
}

// try rewrites an instance and judges the result. It returns how many results it has compared.
func (p *proof) try(t *trial) (compared int, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("the result cannot be built: %v", problem)
		}
	}()
	result, built := t.rewrite(p.alone, hasAll)
	if !result.IsValid() {
		return 0, nil
	}
	// The first scalar instance of each size has all inputs, unless a condition has already asked for their range.
	if size := t.root.Src(t.root.NumSrcs() - 1).Bits(); t.columns == nil && t.lanes == 1 && !p.thorough[size] {
		p.thorough[size] = true
		t.maxInputs = inputsFor(t.variables)
	}
	t.restricted = false
	compared, err = t.judgeResults(result)
	return compared, errors.Join(err, t.judgeFlags(built))
}

// inputsFor returns room for all inputs if the variables have no more than 16 bits, and else for a large sample.
func inputsFor(variables []*variable) int {
	bits := 0
	for _, v := range variables {
		bits += v.value.Bits()
	}
	if bits <= 16 {
		return allInputs
	}
	return 2048
}

// isReached reports whether no earlier rule takes an instance away from the row, in its own table or among the basic rules.
func (p *proof) isReached(own *table, t *trial) bool {
	for t.uses = 1; t.uses <= 2; t.uses++ {
		r := t.rewriter(hasAll)
		first := r.find(tables[0](), t.root, outlineOf(t.root))
		if first == nil {
			first = r.find(own, t.root, outlineOf(t.root))
		}
		if first == p.row || first == nil && len(p.row.benefits) > 0 {
			return true
		}
	}
	return false
}

// TestRulesKeepResults is the proof of every row.
func TestRulesKeepResults(t *testing.T) {
	for own, row := range allRules() {
		t.Run(row.String(), func(t *testing.T) { newProof(row, 1).run(t, own) })
	}
}

func (p *proof) run(t *testing.T, own *table) {
	const enough = 12 // of instances that the rule has fired on
	fired, reached := 0, false
	for i := 0; i < p.attempts()**effort || fired < enough && i < 20_000; i++ {
		trial := p.next(i)
		if trial == nil {
			continue
		}
		compared, err := p.try(trial)
		if err != nil {
			t.Fatalf("in the mode %q, %v", trial.mode, err)
		}
		if compared > 0 {
			fired++
			reached = reached || p.isReached(own, trial)
		}
	}
	if fired < enough {
		t.Errorf("it fired on only %d instances", fired)
	}
	if !reached {
		t.Error("an earlier rule takes every instance")
	}
}

// withoutFlags yields a pattern once for each flag that it needs or forbids, without that flag.
func withoutFlags(t *term) iter.Seq2[nir.Flags, *term] {
	return func(yield func(nir.Flags, *term) bool) {
		for flag := nir.Flags(1); flag != 0; flag <<= 1 {
			if (t.needs|t.forbids&nir.Exact)&flag != 0 && !yield(flag, t.changed(func(t *term) { t.needs &^= flag; t.forbids &^= flag })) {
				return
			}
		}
		for i, src := range t.sources() {
			for flag, weaker := range withoutFlags(src) {
				if !yield(flag, t.changed(func(t *term) { t.srcs[i] = weaker })) {
					return
				}
			}
		}
	}
}

// TestProofsCatchFaults takes from each row each of its conditions and flags in turn. The proof must
// then fail, which shows both that it looks where the row could be wrong and that the row asks for nothing in vain.
func TestProofsCatchFaults(t *testing.T) {
	mustFail := func(faulty rule, fault string) {
		p := newProof(&faulty, 1)
		for i := range 5000 {
			if trial := p.next(i); trial != nil {
				if _, err := p.try(trial); err != nil {
					return
				}
			}
		}
		t.Errorf("%s passes without %s", &faulty, fault)
	}
	for _, row := range allRules() {
		for i := range row.conditions {
			faulty := *row
			faulty.conditions = slices.Clone(row.conditions)
			faulty.conditions[i] = isTrue
			mustFail(faulty, fmt.Sprint("its condition ", i+1))
		}
		for flag, pattern := range withoutFlags(row.pattern) {
			faulty := *row
			faulty.pattern = pattern
			mustFail(faulty, "the flag "+flag.String())
		}
	}
}

// TestRulesAskTheTarget takes from the target, in turn, each op and each size that a row builds and its pattern lacks.
func TestRulesAskTheTarget(t *testing.T) {
	refusals := 0
	for _, row := range allRules() {
		p := newProof(row, 2)
		for i, fired := 0, 0; fired < 4 && i < 2000; i++ {
			trial := p.next(i)
			if trial == nil {
				continue
			}
			result, built := trial.rewrite(p.alone, hasAll)
			if result.IsValid() {
				fired++
			}
			for _, target := range targetsThatLack(built, trial.root) {
				refusals++
				if result, _ := trial.rewrite(p.alone, target); result.IsValid() && buildsWhatIsLacking(result, trial, target) {
					t.Errorf("%s builds what the target lacks", row)
				}
			}
		}
	}
	if refusals < 1000 {
		t.Errorf("only %d targets were tried", refusals)
	}
}

func targetsThatLack(built []nir.Value, root nir.Value) (targets []targetFunc) {
	for _, v := range built {
		if !v.Op().IsALU() {
			continue
		}
		targets = append(targets, func(op nir.Op, _, _ int) bool { return op != v.Op() })
		if size := max(v.Src(0).Bits(), v.Bits()); size != max(root.Src(0).Bits(), root.Bits()) {
			targets = append(targets, func(_ nir.Op, srcBits, bits int) bool { return max(srcBits, bits) != size })
		}
	}
	return targets
}

func buildsWhatIsLacking(v nir.Value, t *trial, target Target) bool {
	if v.ID() <= t.root.ID() || !v.Op().IsALU() {
		return false
	}
	for _, src := range v.Srcs() {
		if buildsWhatIsLacking(src, t, target) {
			return true
		}
	}
	return !target.Has(v.Op(), v.Src(0).Bits(), v.Bits())
}

func TestMatchingAllocatesNothing(t *testing.T) {
	builder := newFunc()
	x, y := builder.LoadParam(6), builder.LoadParam(6)
	v := builder.IAdd(builder.IMul(x, builder.Imm32(3)), builder.UDiv(y, builder.Imm32(7)))
	r := Rewriter{Sets: Basic, Target: hasAll}
	allocations := testing.AllocsPerRun(10, func() {
		if r.Rewrite(builder, v).IsValid() || r.Rewrite(builder, v.Src(0)).IsValid() {
			t.Error("a rule has fired")
		}
	})
	if allocations != 0 {
		t.Errorf("matching makes %v allocations", allocations)
	}
}

func BenchmarkBuildBasicTable(b *testing.B) {
	for b.Loop() {
		lazyTable(integerRules, bitRules, comparisonRules, selectRules, resizeRules, floatRules)()
	}
}

func TestRulesFireWithTheirSourcesSwapped(t *testing.T) {
	swapped := 0
	for _, row := range allRules() {
		p := newProof(row, 1)
		for i := 0; i < 8 && row.pattern.op.IsCommutative(); i++ {
			trial := p.next(i)
			if trial == nil || trial.root.Src(1).Op() == nir.Const { // which is always second
				continue
			}
			fires := func() bool { return trial.rewriter(hasAll).find(p.alone, trial.root, outlineOf(trial.root)) != nil }
			if !fires() {
				continue
			}
			first, second := trial.root.Src(0), trial.root.Src(1)
			trial.root.SetSrc(0, second)
			trial.root.SetSrc(1, first)
			swapped++
			if !fires() {
				t.Errorf("%v fires in one order only", row)
			}
		}
	}
	if swapped < 100 {
		t.Errorf("only %d instances were swapped", swapped)
	}
}
