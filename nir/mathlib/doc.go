// Package mathlib is math as IR.
//
// A [Library] has the functions of OpenCL C that a kernel calls, under the mangled names that libclc
// gives them. It builds a function when it is asked for it, for one target, so it needs no file and
// costs nothing until then. An [Expansion] is a function short enough to be built in place of an
// instruction, which is how the translator uses it.
//
// docs/math.md has the error and the cost of each function.
package mathlib
