// Package refmath is the yardstick of the conformance suite: what the OpenCL.std instructions and
// the core conversions should compute. It shares no code with what it judges, and so imports
// nothing of this module.
//
// Operands of floating-point functions are float64, which holds every half and float. Results are
// unrounded: a [Real] is within 2^-68 of the true value, relatively, which is 2^-15 ULP of a double.
// The one exception is [Lgamma], whose error is absolute where its value is below 1.
//
// Edge cases are those of C99's annex F.9 and of the OpenCL SPIR-V Environment specification.
package refmath
