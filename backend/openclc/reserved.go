package openclc

import (
	"slices"
	"strings"
)

const (
	digits   = "0123456789"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// isHarmless reports whether a string of identifier bytes is an identifier that means nothing to
// OpenCL C, to a driver's headers or to this package.
func isHarmless(name string) bool {
	if name == "" || strings.IndexByte(digits+"_", name[0]) >= 0 {
		return false
	}
	return !isLikeMacro(name) && !isLikeType(name) && !isNumbered(name) && !isReservedWord(name) && !hasReservedPrefix(name)
}

// isLikeMacro reports whether a name is in capitals, and longer than those that matrices and sizes
// have. Each driver defines macros of its own, which no list could keep up with.
func isLikeMacro(name string) bool {
	return strings.Trim(name, capitals+digits+"_") == "" && (len(name) > 3 || strings.Contains(name, "_"))
}

// isLikeType also holds for the names that are reserved for later types, like float4x4.
func isLikeType(name string) bool {
	return strings.HasSuffix(name, "_t") || slices.Contains(scalarTypes[:], strings.TrimRight(name, digits+"x"))
}

// isNumbered reports whether a name is like those of this package's values and labels.
func isNumbered(name string) bool {
	stem := strings.TrimRight(name, digits)
	return stem != name && (stem == "v" || stem == "block")
}

func isReservedWord(name string) bool {
	return slices.Contains(keywords[:], name) || slices.Contains(builtins[:], name) ||
		slices.Contains(libm[:], name) || slices.Contains(libm[:], strings.TrimSuffix(name, "f"))
}

func hasReservedPrefix(name string) bool {
	return slices.ContainsFunc(reservedPrefixes[:], func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

var scalarTypes = [...]string{
	"bool", "half", "float", "double", "quad", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
}

// reservedPrefixes begin this package's helpers and types, and the families of built-ins and of extensions.
var reservedPrefixes = [...]string{
	"nir_", "any_", "CL_", "CLK_", "cl_", "cles_", "clk_", "as_", "convert_", "atom_", "atomic_", "memory_", "native_",
	"half_", "fast_", "async_", "work_group_", "sub_group_", "intel_", "amd_", "arm_", "pocl_", "llvm_", "error_undefined_",
	"vload", "vstore", "read_image", "write_image", "read_pipe", "write_pipe", "read_mem_fence", "write_mem_fence",
	"reserve_read_pipe", "reserve_write_pipe", "commit_read_pipe", "commit_write_pipe", "get_global", "get_local", "get_group",
	"get_num", "get_work", "get_enqueued", "get_image", "get_sub_group", "get_max_sub_group", "get_kernel", "get_pipe",
	"get_fence", "get_default_queue", "dot_acc", "dot_4x8", "ndrange_", "bitfield_", "clock_read_",
}

// keywords also has the words that compilers define, and the functions that they call on their own.
var keywords = [...]string{
	"asm", "auto", "break", "case", "complex", "const", "constant", "continue", "default", "do", "else", "enum", "extern",
	"false", "for", "generic", "global", "goto", "if", "imaginary", "inline", "kernel", "local", "main", "pipe", "private",
	"read_only", "read_write", "register", "restrict", "return", "signed", "sizeof", "static", "struct", "switch", "true",
	"typedef", "typeof", "uniform", "union", "unsigned", "vec_step", "void", "volatile", "while", "write_only", "defined",
	"kernel_exec", "addrspace_cast", "linux", "unix", "i386", "NAN", "memcmp", "memcpy", "memmove", "memset", "alignas",
	"alignof",
}

var builtins = [...]string{
	"abs", "abs_diff", "add_sat", "all", "any", "barrier", "bit_reverse", "bitselect", "clamp", "clz", "cross", "ctz",
	"degrees", "distance", "dot", "hadd", "isequal", "isfinite", "isgreater", "isgreaterequal", "isinf", "isless",
	"islessequal", "islessgreater", "isnan", "isnormal", "isnotequal", "isordered", "isunordered", "length", "mad", "mad24",
	"mad_hi", "mad_sat", "max", "mem_fence", "min", "mix", "mul24", "mul_hi", "normalize", "popcount", "prefetch", "printf",
	"radians", "rhadd", "rotate", "select", "shuffle", "shuffle2", "sign", "signbit", "smoothstep", "step", "sub_sat",
	"to_global", "to_local", "to_private", "upsample", "wait_group_events", "acospi", "asinpi", "atan2pi", "atanpi", "cospi",
	"fract", "lgamma_r", "maxmag", "minmag", "pown", "powr", "rootn", "rsqrt", "sinpi", "tanpi", "enqueue_kernel",
	"enqueue_marker", "retain_event", "release_event", "create_user_event", "is_valid_event", "set_user_event_status",
	"capture_event_profiling_info", "is_valid_reserve_id", "fmax_common", "fmin_common",
}

// libm has the built-ins that C has too. A CPU's driver may also call them with an f at the end.
var libm = [...]string{
	"acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "ceil", "copysign", "cos", "cosh", "erf", "erfc",
	"exp", "exp10", "exp2", "expm1", "fabs", "fdim", "floor", "fma", "fmax", "fmin", "fmod", "frexp", "hypot", "ilogb",
	"ldexp", "lgamma", "log", "log10", "log1p", "log2", "logb", "modf", "nan", "nextafter", "pow", "remainder", "remquo",
	"rint", "round", "sin", "sincos", "sinh", "sqrt", "tan", "tanh", "tgamma", "trunc",
}
