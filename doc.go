// Package spv2nir compiles SPIR-V kernels to a lowered IR in the manner of Mesa's NIR.
//
// It has the few calls that a driver needs. [Open] reads a module once, and [Link] joins several.
// [Program.Compile] then gives one self-contained, optimized [Kernel] with all that is needed to
// launch it. Package nir is the IR, and package printf decodes what a kernel prints.
//
// Programs and a [Libclc] are safe for concurrent use. Input need not be trusted: every refusal
// wraps [nir.ErrInvalid], [nir.ErrUnsupported] or [nir.ErrLimit].
package spv2nir
