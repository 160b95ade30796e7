package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/gen/internal/dispatch"
	"github.com/spv2nir/spv2nir/gen/internal/headers"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A status says how far something gets. Only a trial can raise one above untested.
type status int

const (
	refused status = iota
	untested
	translated
	partlyExecuted
	executed
)

func (s status) String() string {
	return [...]string{"refused", "untested", "translated", "partly executed", "executed"}[s]
}

type row struct {
	name   string
	status status
	note   string
}

// structural has the instructions that give a function its shape, and are read without a handler.
var structural = []string{"OpFunctionParameter", "OpFunctionEnd", "OpLabel"}

// A part is a feature that capabilities or extensions bring.
type part struct {
	feature
	headers.Needs
	row
}

type coverage struct {
	core    *headers.Grammar
	handled map[string]bool // by the opcode's Go name, in lower case
	caps    []headers.Enumerant
	trials  []trial
	best    map[feature]status // of all trials
	parts   []part
}

func newCoverage(core *headers.Grammar, handlers []dispatch.Handler, trials []trial) *coverage {
	c := &coverage{core: core, handled: map[string]bool{}, caps: core.Kind(capabilityKind).Enumerants, trials: trials, best: map[feature]status{}}
	for _, h := range handlers {
		c.handled[key(h.Opcode)] = true
	}
	for _, name := range structural {
		c.handled[key(name)] = true
	}
	for _, t := range trials {
		for f := range t.features {
			c.best[f] = max(c.best[f], t.status)
		}
	}
	for _, in := range core.Instructions {
		c.parts = append(c.parts, part{feature{coreSet, uint32(in.Opcode)}, in.Needs, c.instruction(coreSet, "", in)})
	}
	for _, kind := range core.Kinds {
		for _, e := range kind.Enumerants {
			if f := (feature{kind.Name, uint32(e.Value)}); kind.Name != capabilityKind {
				c.parts = append(c.parts, part{f, e.Needs, row{name: e.Name, status: max(untested, c.best[f])}})
			}
		}
	}
	return c
}

func key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

// instruction returns the row of an instruction of a set, whose Go names have a prefix.
func (c *coverage) instruction(set, prefix string, in headers.Instruction) row {
	if !c.handled[key(prefix+in.Name)] {
		return row{name: in.Name, status: refused}
	}
	return row{name: in.Name, status: max(untested, c.best[feature{set, uint32(in.Opcode)}])}
}

func (c *coverage) instructions(set, prefix string, grammar *headers.Grammar) section {
	s := section{title: set}
	for _, in := range grammar.Instructions {
		s.rows = append(s.rows, c.instruction(set, prefix, in))
	}
	return s
}

func (c *coverage) capabilities() section {
	s := section{title: "Capabilities"}
	for _, capability := range c.caps {
		s.rows = append(s.rows, c.capability(capability))
	}
	return s
}

// capability sums up the parts of a capability, as far as a test is known to have needed it.
func (c *coverage) capability(e headers.Enumerant) row {
	if slices.ContainsFunc(widths, func(w width) bool { return w.capability == spirv.Capability(e.Value) }) {
		return row{name: e.Name, status: max(untested, c.best[feature{widthKind, uint32(e.Value)}])}
	}
	declared := feature{capabilityKind, uint32(e.Value)}
	var rows []row
	needed := untested
	for _, p := range c.parts {
		if slices.Contains(p.Capabilities, e.Name) {
			rows = append(rows, p.row)
			needed = max(needed, c.neededFor(p, declared))
		}
	}
	if len(rows) == 0 {
		return row{name: e.Name, status: max(untested, c.best[declared])}
	}
	for i := range rows {
		rows[i].status = min(rows[i].status, needed)
	}
	return summarize(e.Name, rows)
}

// neededFor returns the best that a test did with a part, where it had that from a certain capability.
// A part that several bring, as OpAtomicFAddEXT at each width, counts for those that its module declares.
func (c *coverage) neededFor(p part, declared feature) status {
	if len(p.Capabilities) == 1 || p.status <= untested {
		return p.status
	}
	best := untested
	for _, t := range c.trials {
		if t.features[p.feature] && t.features[declared] {
			best = max(best, t.status)
		}
	}
	return best
}

// extensions sums up the capabilities of each extension, and what it brings without one.
func (c *coverage) extensions() section {
	rows := map[string][]row{}
	for _, capability := range c.caps {
		for _, name := range capability.Extensions {
			rows[name] = append(rows[name], c.capability(capability))
		}
	}
	for _, p := range c.parts {
		for _, name := range p.Extensions {
			if len(p.Capabilities) == 0 || c.bringsNoCapability(name) {
				rows[name] = append(rows[name], p.row)
			}
		}
	}
	s := section{title: "Extensions"}
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		s.rows = append(s.rows, summarize(name, rows[name]))
	}
	return s
}

func (c *coverage) bringsNoCapability(extension string) bool {
	return !slices.ContainsFunc(c.caps, func(e headers.Enumerant) bool { return slices.Contains(e.Extensions, extension) })
}

// summarize gives a whole the best status of its parts, but calls it executed only if all are.
// One of which an instruction is refused, and nothing is tested, is refused.
func summarize(name string, parts []row) row {
	byStatus := func(a, b row) int { return cmp.Compare(a.status, b.status) }
	worst, best := slices.MinFunc(parts, byStatus).status, slices.MaxFunc(parts, byStatus).status
	switch {
	case best <= untested:
		return row{name: name, status: worst}
	case best == translated || worst == executed:
		return row{name: name, status: best}
	}
	var missing []string
	for _, part := range parts {
		if part.status != executed {
			missing = append(missing, part.name)
		}
	}
	if len(missing) > 4 {
		return row{name, partlyExecuted, fmt.Sprintf("short of %d of its %d parts", len(missing), len(parts))}
	}
	return row{name, partlyExecuted, "short of " + strings.Join(missing, ", ")}
}

// refusedOfOpenCL returns the core instructions without a handler that need no capability, or one that a kernel may have.
func (c *coverage) refusedOfOpenCL() (names []string) {
	allowed := []string{"Kernel", "Addresses", "Linkage", "Groups", "GroupNonUniform"}
	for _, capability := range c.caps { // each comes after those that it implies
		if overlap(capability.Capabilities, allowed) {
			allowed = append(allowed, capability.Name)
		}
	}
	for _, in := range c.core.Instructions {
		if in.Version != "None" && (in.Capabilities == nil || overlap(in.Capabilities, allowed)) && !c.handled[key(in.Name)] {
			names = append(names, in.Name)
		}
	}
	return names
}
