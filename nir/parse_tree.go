package nir

// Structured text leaves its jumps to the nesting. They are found by backpatching: a terminator is
// written with open targets, which wait in a list until the block that they lead to begins.
// Open braces are kept on a stack, so deep nesting needs no recursion.

// An edge is the place, among a function's words, of a target that the nesting is yet to decide.
type edge uint32

// A brace is an if or a loop whose end is yet to come.
type brace struct {
	closer    StepKind
	otherwise edge   // of an if: to its second arm
	exits     []edge // to the block that follows the if or loop
	header    int    // of a loop: the place of its first block among the steps
	loop      int    // the place of the nearest loop among the open braces, plus 1
}

// terminate ends the current block with a terminator whose targets are open, and returns the first of them.
func (p *bodyParser) terminate(at int, op Op, srcs []uint32, targets int) edge {
	p.add("", at, op, Shape{}, srcs, make([]uint32, targets)...)
	return edge(len(p.f.words) - targets)
}

func (p *bodyParser) aimWaiting(block uint32) {
	for _, e := range p.waiting {
		p.f.words[e] = block
	}
	p.waiting = nil
}

// runsOn reports whether control can reach the place where the parser stands.
func (p *bodyParser) runsOn() bool {
	if p.block == 0 {
		return len(p.waiting) > 0 || len(p.steps) == 0
	}
	return !p.terminated()
}

func (p *bodyParser) fallThrough(at int) {
	if p.runsOn() {
		p.waiting = []edge{p.terminate(at, Jump, nil, 1)}
	}
}

func (p *bodyParser) enter(kind StepKind) {
	p.nextLine()
	p.expect("{")
	p.steps = append(p.steps, Step{Kind: kind})
	p.block = 0
	p.structured = true
}

func (p *bodyParser) nearestLoop() int {
	if len(p.open) == 0 {
		return 0
	}
	return p.open[len(p.open)-1].loop
}

func (p *bodyParser) openIf(at int) {
	then := p.terminate(at, Branch, []uint32{p.source()}, 2)
	p.open = append(p.open, brace{closer: StepElse, otherwise: then + 1, loop: p.nearestLoop()})
	p.waiting = []edge{then}
	p.enter(StepIf)
}

func (p *bodyParser) openLoop(at int) {
	if !p.terminated() {
		p.waiting = []edge{p.terminate(at, Jump, nil, 1)}
	}
	p.enter(StepLoop)
	p.open = append(p.open, brace{closer: StepEndLoop, header: len(p.steps), loop: len(p.open) + 1})
}

func (p *bodyParser) leaveIteration(at int, kind StepKind) {
	if p.nearestLoop() == 0 {
		p.fail(at, "break and continue belong inside a loop")
		return
	}
	e, loop := p.terminate(at, Jump, nil, 1), &p.open[p.nearestLoop()-1]
	if kind == StepBreak {
		loop.exits = append(loop.exits, e)
	} else {
		p.f.words[e] = p.steps[loop.header].Block.id
	}
}

func (p *bodyParser) closeBrace(at int) {
	top := &p.open[len(p.open)-1]
	if top.closer == StepEndLoop && top.header == len(p.steps) {
		p.beginBlock("", at)
	}
	p.fallThrough(at)
	if top.closer == StepElse {
		top.closer = StepEndIf
		top.exits = p.waiting
		p.waiting = []edge{top.otherwise}
		p.nextLine()
		if p.keyword("else") {
			p.enter(StepElse)
			return
		}
		p.steps = append(p.steps, Step{Kind: StepElse})
		p.block = 0
		p.fallThrough(at)
	}
	if top.closer == StepEndLoop {
		p.aimWaiting(p.steps[top.header].Block.id)
	}
	p.steps = append(p.steps, Step{Kind: top.closer})
	p.block = 0
	p.waiting = append(top.exits, p.waiting...)
	p.open = p.open[:len(p.open)-1]
}

func (p *bodyParser) closeFunction(at int) {
	if p.runsOn() {
		p.add("", at, Return, Shape{}, nil)
	}
	if p.structured {
		p.f.tree, _ = Nest(p.steps) // it fails only if a closing brace is missing, which the caller reports
	}
}
