package openclc

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A module's name reaches the source only if it is an identifier that means nothing to OpenCL C, to
// a driver's headers or to this package. Any other is mended, and so is one that is taken.

// maxName keeps a kernel's name short enough for the drivers that name a file after it.
const maxName = 120

// A namespace gives out identifiers that differ from each other and from those of its outer one.
type namespace struct {
	outer *namespace
	taken map[string]bool
	next  int // the suffix of the next mended name
}

func newNamespace(outer *namespace) *namespace {
	n := &namespace{outer: outer, taken: map[string]bool{}}
	if outer != nil {
		n.next = outer.next
	}
	return n
}

func (n *namespace) isTaken(name string) bool {
	return n.taken[name] || n.outer != nil && n.outer.isTaken(name)
}

// reserve takes a name as it is, and reports whether it was free.
func (n *namespace) reserve(name string) bool {
	if n.isTaken(name) {
		return false
	}
	n.taken[name] = true
	return true
}

// claim returns name if it may be used, and else an identifier like it. Kind is a word for what
// it names, which begins an identifier that cannot begin as the name does.
func (n *namespace) claim(kind, name string) string {
	stem := identifierLike(name)
	if !isHarmless(stem) {
		stem = strings.TrimSuffix(kind+"_"+stem, "_")
	}
	if name != "" && n.reserve(stem) {
		return stem
	}
	for {
		n.next++
		numbered := stem + "_" + strconv.Itoa(n.next)
		if !isHarmless(numbered) {
			numbered = kind + "_" + numbered
		}
		if n.reserve(numbered) {
			return numbered
		}
	}
}

// identifierLike shortens name, and replaces each byte that no identifier has.
func identifierLike(name string) string {
	text := []byte(name[:min(len(name), maxName)])
	for i, c := range text {
		if !isIdentifierByte(c) {
			text[i] = '_'
		}
	}
	return string(text)
}

func isIdentifierByte(c byte) bool {
	return c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

// isHarmless reports whether a string of identifier bytes is an identifier without a meaning.
func isHarmless(name string) bool {
	return name != "" && !reservedWords()[name] && !reservedPattern().MatchString(name)
}

// isLinkable reports whether a symbol can be declared under its own name, as a linker needs it.
// Unlike other names it may begin with an underscore, as a mangled one does.
func isLinkable(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool { return r > 'z' || !isIdentifierByte(byte(r)) }) &&
		(strings.HasPrefix(name, "_Z") || isHarmless(name))
}

// lazyPattern compiles an expression when it is first needed, so that a program starts without that cost.
func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var reservedPattern = lazyPattern(`^(?:[0-9_]` +
	`|[A-Z][A-Z0-9]*_[A-Z0-9_]*$|CLK?_` + // as macros are named
	`|(?:v|block)[0-9]+$|(?:nir|any)_` + // this package's values, labels, helpers and types
	`|(?:bool|half|float|double|quad|u?char|u?short|u?int|u?long)[0-9x]*$|\w*_t$` +
	`|(?:cl|clk|as|convert|atom|atomic|memory|native|half|fast|async|work_group|sub_group|intel|amd|arm|pocl|llvm)_` +
	`|v(?:load|store)|(?:read|write)_(?:image|pipe|mem_fence)|(?:reserve|commit)_(?:read|write)_pipe` +
	`|get_(?:global|local|group|num|work|enqueued|image|sub_group|max_sub_group|kernel|pipe|fence|default_queue)` +
	`|dot_(?:acc|4x8)|ndrange_|bitfield_)`)

var reservedWords = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(keywords + builtins + libm + strings.ReplaceAll(libm, " ", "f ")) {
		set[word] = true
	}
	return set
})

// keywords also has the words that compilers define, and the functions that they call on their own.
const keywords = `asm auto break case complex const constant continue default do else enum extern false for generic global goto if
	imaginary inline kernel local main pipe private read_only read_write register restrict return signed sizeof static
	struct switch true typedef typeof uniform union unsigned vec_step void volatile while write_only defined kernel_exec
	addrspace_cast linux unix i386 NULL NAN INFINITY MAXFLOAT memcmp memcpy memmove memset `

const builtins = `abs abs_diff add_sat all any barrier bit_reverse bitselect clamp clz cross ctz degrees distance dot hadd isequal isfinite
	isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal isordered isunordered length
	mad mad24 mad_hi mad_sat max mem_fence min mix mul24 mul_hi normalize popcount prefetch printf radians rhadd rotate select
	shuffle shuffle2 sign signbit smoothstep step sub_sat to_global to_local to_private upsample wait_group_events
	acospi asinpi atan2pi atanpi cospi fract lgamma_r maxmag minmag pown powr rootn rsqrt sinpi tanpi
	enqueue_kernel enqueue_marker retain_event release_event create_user_event is_valid_event set_user_event_status
	capture_event_profiling_info is_valid_reserve_id `

// libm has the built-ins that C has too. A CPU's driver may also call them with an f at the end.
const libm = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim floor " +
	"fma fmax fmin fmod frexp hypot ilogb ldexp lgamma log log10 log1p log2 logb modf nan nextafter pow remainder remquo " +
	"rint round sin sincos sinh sqrt tan tanh tgamma trunc "

// stringLiteral quotes any bytes. An octal escape has three digits so that no digit after it joins
// it, and a question mark is escaped so that it begins no trigraph.
func stringLiteral(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '?':
			quoted = append(quoted, '\\', c)
		case c == '\n':
			quoted = append(quoted, `\n`...)
		case c < ' ' || c > '~':
			quoted = append(quoted, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
