package loop

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/analysis"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
	"github.com/spv2nir/spv2nir/nir/pass/internal/opt"
)

// How far a loop is unrolled fully, in iterations and in the instructions that remain.
const (
	usualTrips, usualSize   = 64, 384
	arrayTrips, arraySize   = 128, 4096 // if a private array then turns into values
	hintedTrips, hintedSize = 4096, 1 << 15
)

// Unroll replaces each loop that constants drive by its iterations, if they are small enough.
//
// It peels as many iterations off the front as the loop runs, which is right whatever the number.
// The optimizer then folds their tests and finds the loop itself dead. Inner loops come first, and
// each round sees what the last has folded.
func Unroll(f *nir.Func, j *job.Job) (changed bool) {
	const maxRounds = 8
	for range maxRounds {
		if !unrollRound(f, j, planFull) {
			break
		}
		changed = true
		opt.Optimize(f, j)
	}
	return changed
}

// UnrollPartly repeats the body of a loop within each iteration: as often as its hint says or, for a
// small body and a known count, so often that the test between the copies can go.
func UnrollPartly(f *nir.Func, j *job.Job) (changed bool) { return unrollRound(f, j, planPartial) }

// A plan says how a loop is unrolled.
type plan struct {
	simple
	copies   int
	peels    bool      // the copies run once, before the loop
	passes   nir.Block // a test that only the last body in an iteration can fail
	blocks   []nir.Block
	escaping []nir.Value
}

// unrollRound unrolls loops of which none lies in another.
func unrollRound(f *nir.Func, j *job.Job, decide func(*job.Job, simple) (plan, bool)) (changed bool) {
	var plans []plan
	waits := map[*analysis.Loop]bool{}
	for _, l := range shallow(j, simpleLoops(j)) {
		if waits[l.Loop] || l.Header.Hints().Unroll == nir.HintNever || !keepsGroups(j, l) {
			continue
		}
		p, ok := decide(j, l)
		if !ok || !j.Spend(p.copies*sizeOf(l.Blocks()...)) {
			continue
		}
		p.simple = l
		p.blocks = l.Blocks()
		p.escaping = j.Uses().Escaping(p.blocks, l.Contains)
		plans = append(plans, p)
		for outer := l.Parent; outer != nil && !waits[outer]; outer = outer.Parent {
			waits[outer] = true
		}
	}
	if len(plans) == 0 {
		return false
	}
	var copies []nir.Copy
	for _, p := range plans {
		copies = p.apply(job.Scratch[nir.Cloner](j), copies)
	}
	f.RepairSSA(copies...)
	return true
}

// keepsGroups reports whether copies of l would leave each group operation its work-items. Code on
// the way from one of several exits is not copied, so items from different iterations would meet there.
func keepsGroups(j *job.Job, l simple) bool { return !j.Cooperation().GroupOps || l.hasOneExit() }

func planFull(j *job.Job, l simple) (plan, bool) {
	hints := l.Header.Hints()
	maxTrips, maxSize := arrayTrips, arraySize
	if hints.UnrollCount > 0 {
		maxTrips = int(hints.UnrollCount)
		maxSize = hintedSize
	} else if hints.Unroll == nir.HintAlways {
		maxTrips, maxSize = hintedTrips, hintedSize
	}
	e, ends := estimateUnrolled(j, l, maxTrips+1, maxSize) // a test at the top runs once more than the body
	if !j.Spend(e.visited/8) || !ends {
		return plan{}, false
	}
	isSmall := e.trips <= usualTrips+1 && e.size <= max(usualSize, sizeOf(l.Blocks()...))
	return plan{copies: e.trips, peels: true}, isSmall || e.indexesLocal || maxSize == hintedSize
}

func planPartial(_ *job.Job, l simple) (plan, bool) {
	const maxFactor, maxSize = 4, 64
	test, hasTest := l.ExitTest()
	trips, isCounted := uint64(0), false
	if hasTest && test.Block == l.latch {
		trips, isCounted = test.TripCount()
	}
	bodySize := sizeOf(l.Blocks()...)
	factor := int(l.Header.Hints().UnrollCount)
	if factor == 0 && isCounted && l.IsInnermost() {
		factor = maxFactor
		for factor > 1 && (trips%uint64(factor) != 0 || factor*bodySize > maxSize) {
			factor--
		}
	}
	if factor <= 1 || factor*bodySize > hintedSize {
		return plan{}, false
	}
	p := plan{copies: factor - 1}
	if isCounted && trips%uint64(factor) == 0 {
		p.passes = test.Block
	}
	return p, true
}

// apply chains copies of the loop in front of it, and adds those of its escaping values to a list.
// When it peels, the last leads into the loop. Otherwise the loop's own latch leads back to the first.
func (p plan) apply(cloner *nir.Cloner, copies []nir.Copy) []nir.Copy {
	var first nir.Block
	from := p.preheader
	for i := range p.copies {
		cloner.Clone(p.blocks, from)
		header, latch := cloner.Block(p.Header), cloner.Block(p.latch)
		nir.RedirectToCopy(from, p.Header, header)
		nir.RedirectToCopy(latch, header, p.Header)
		if p.passes.IsValid() {
			latch.JumpTo(p.Header)
		}
		for _, v := range p.escaping {
			copies = append(copies, nir.Copy{Original: v, Value: cloner.Value(v)})
		}
		if i == 0 && !p.peels {
			first = header
		} else {
			forgetLoop(header)
		}
		from = latch
	}
	if !p.peels {
		nir.RedirectToCopy(p.latch, p.Header, first)
		if merge, cont := p.Header.Merge(); cont.IsValid() {
			first.SetMerge(merge, cont)
		}
		first.SetHints(nir.Hints{Unroll: nir.HintNever, Flatten: first.Hints().Flatten})
		forgetLoop(p.Header)
	}
	return copies
}

// forgetLoop takes from a block what it has as the header of a loop.
func forgetLoop(header nir.Block) {
	header.SetHints(nir.Hints{Flatten: header.Hints().Flatten})
	if _, cont := header.Merge(); cont.IsValid() {
		header.SetMerge(nir.Block{}, nir.Block{})
	}
}
