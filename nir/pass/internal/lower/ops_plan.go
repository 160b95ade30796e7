package lower

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// A plan has a recipe for each variant of an ALU op that a target does not compute.
//
// Each recipe is tried out once, to see which ops it builds. An op that the target computes costs
// its [nir.Op.Cost], and any other one more than all that its cheapest recipe builds. These costs are
// lowered to a fixed point. So a chosen recipe builds only cheaper ops, and applying recipes again
// and again ends. An op whose cost stays infinite is needed, in the end, by its own recipes.
type plan struct {
	target  nir.Target
	mode    nir.FloatMode
	recipes map[nir.Variant]recipe
}

// A candidate is a recipe, with the instructions that it builds for one variant.
type candidate struct {
	recipe
	nativeCost float64
	lacking    []nir.Variant
}

// CheckOps reports whether every op of [nir.Target.LowerOps] can be expressed by those that remain.
func CheckOps(j *job.Job) error {
	if j.Target.LowerOps == (nir.OpSet{}) {
		return nil
	}
	_, err := planOf(j)
	return err
}

// planOf returns the plan for the job's target, which it keeps for the next pass.
func planOf(j *job.Job) (*plan, error) {
	target := j.Target.Normalized()
	target.Lower = Asked(&target) &^ SingleOps
	kept, mode := job.Scratch[plan](j), j.Shader.FloatMode()
	if kept.recipes != nil && kept.target == target && kept.mode == mode {
		return kept, nil
	}
	p := plan{target: target, mode: mode, recipes: map[nir.Variant]recipe{}}
	if err := p.choose(); err != nil {
		return nil, err
	}
	*kept = p
	return kept, nil
}

func (p *plan) lacks(v nir.Variant) bool {
	return lowersOp(&p.target, v) || v.Lowerings()&p.target.Lower != 0
}

func (p *plan) choose() error {
	var lacking []nir.Variant
	candidates, costs := map[nir.Variant][]candidate{}, map[nir.Variant]float64{}
	for op := range nir.Ops() {
		for _, v := range op.Variants() {
			if op.IsPrimitive() && lowersOp(&p.target, v) {
				return fmt.Errorf("%w: the target lowers %v, which only moves bits, so that no other op can stand for it", nir.ErrUnsupported, op)
			}
			if p.lacks(v) {
				lacking = append(lacking, v)
				candidates[v] = p.tryOut(v)
				costs[v] = math.Inf(1)
			}
		}
	}
	for improved := true; improved; {
		improved = false
		for _, v := range lacking {
			for _, c := range candidates[v] {
				if cost := c.cost(costs); cost < costs[v] {
					costs[v] = cost
					p.recipes[v] = c.recipe
					improved = true
				}
			}
		}
	}
	stuck := slices.DeleteFunc(lacking, func(v nir.Variant) bool { return p.recipes[v] != nil })
	if len(stuck) > 0 {
		return p.cycleAmong(stuck, candidates)
	}
	return nil
}

func (c *candidate) cost(costs map[nir.Variant]float64) float64 {
	sum := 1 + c.nativeCost
	for _, v := range c.lacking {
		sum += costs[v]
	}
	return sum
}

// tryOut applies each recipe for v to an instance of it.
func (p *plan) tryOut(v nir.Variant) (candidates []candidate) {
	model := modelOf(v)
	f := model.Func()
	for _, build := range recipesOf(v, p.target.Lower) {
		c, firstNew := candidate{recipe: build}, f.ValueBound()
		if !build(p.siteOf(model)).IsValid() {
			continue
		}
		for id := firstNew; id < f.ValueBound(); id++ {
			switch built := f.Value(id); {
			case !built.IsValid() || !computes(built.Op()):
			case p.lacks(variantOf(built)):
				c.lacking = append(c.lacking, variantOf(built))
			default:
				c.nativeCost += float64(built.Op().Cost())
			}
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// modelOf returns an instance of v in a function of its own.
func modelOf(v nir.Variant) nir.Value {
	f := nir.NewFunc("", 64)
	b := nir.AtEnd(f.NewBlock())
	srcs := make([]nir.Value, v.Op.NumSrcs())
	for i := range srcs {
		bits := cmp.Or(v.Op.SrcBits(i), v.SrcBits)
		if v.Op == nir.BCSel && i > 0 {
			bits = v.Bits
		}
		srcs[i] = b.Undef(nir.ShapeOf(bits, 1))
	}
	var model nir.Value
	if v.Op.IsConversion() {
		model = b.Convert(v.Op, srcs[0], v.Bits, 0)
	} else {
		model = b.ALU(v.Op, srcs...)
	}
	b.Return()
	return model
}

// cycleAmong follows the first recipe of each variant that has no usable one, until it comes round.
func (p *plan) cycleAmong(stuck []nir.Variant, candidates map[nir.Variant][]candidate) error {
	isStuck := func(v nir.Variant) bool { return p.recipes[v] == nil }
	v := stuck[max(0, slices.IndexFunc(stuck, func(v nir.Variant) bool { return v.SrcBits == 32 }))]
	var path []nir.Variant
	for !slices.Contains(path, v) {
		path = append(path, v)
		needs := candidates[v][0].lacking
		v = needs[slices.IndexFunc(needs, isStuck)]
	}
	var names []string
	for _, step := range append(path[slices.Index(path, v):], v) {
		names = append(names, fmt.Sprintf("%v.%d", step.Op, max(step.SrcBits, step.Bits)))
	}
	return fmt.Errorf("%w: the target lowers ops that need each other, so it must keep one: %s needs %s",
		nir.ErrUnsupported, names[0], strings.Join(names[1:], ", which needs "))
}
