package loop

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// Rotate turns "while (c) body" into "if (c) do body while (c)".
//
// A copy of the header takes the edge from the preheader. The old header is then reached from the
// latch alone, and so ends the iteration. That saves a jump in each, and makes the preheader run
// only if the body does, so that the body's loads may move there.
func Rotate(f *nir.Func, j *job.Job) (changed bool) {
	loops := simpleLoops(j)
	if len(loops) == 0 {
		return false
	}
	type rotation struct {
		simple
		body     nir.Block
		escaping []nir.Value
	}
	var rotations []rotation
	flow := j.Flow()
	for _, l := range loops {
		body, ok := bodyAfterTest(l)
		if ok && flow.NumPreds(body) == 1 && j.Spend(sizeOf(l.Header)) {
			isHeader := func(b nir.Block) bool { return b == l.Header }
			rotations = append(rotations, rotation{l, body, j.Uses().Escaping([]nir.Block{l.Header}, isHeader)})
		}
	}
	if len(rotations) == 0 {
		return false
	}

	cloner := job.Scratch[nir.Cloner](j)
	var copies []nir.Copy
	for _, r := range rotations {
		cloner.Clone([]nir.Block{r.Header}, r.preheader)
		guard := cloner.Block(r.Header)
		nir.RedirectToCopy(r.preheader, r.Header, guard)
		for _, v := range r.escaping {
			copies = append(copies, nir.Copy{Original: v, Value: cloner.Value(v)})
		}
		hints := r.Header.Hints()
		hints.Flatten = r.body.Hints().Flatten
		r.body.SetHints(hints)
		guard.SetHints(nir.Hints{})
		r.Header.SetHints(nir.Hints{})
	}
	f.RepairSSA(copies...)
	return true
}

// bodyAfterTest returns the block with which l goes on after a short test in its header, unless it ends with a test already.
func bodyAfterTest(l simple) (body nir.Block, ok bool) {
	const maxTestSize = 16
	header := l.Header
	if merge, cont := header.Merge(); merge.IsValid() || cont.IsValid() { // the source has said where work-items meet
		return nir.Block{}, false
	}
	if header.Terminator().Op() != nir.Branch || l.Contains(header.Succ(0)) == l.Contains(header.Succ(1)) || l.latch.NumSuccs() > 1 {
		return nir.Block{}, false
	}
	testSize := 0
	for v := range header.Values() {
		if v.Op().IsConvergent() {
			return nir.Block{}, false
		}
		if v.Op() != nir.Phi {
			testSize += size(v)
		}
	}
	body = header.Succ(0)
	if !l.Contains(body) {
		body = header.Succ(1)
	}
	isEmpty := body == l.latch && body.First().Op() == nir.Jump
	return body, testSize <= maxTestSize && !isEmpty
}
