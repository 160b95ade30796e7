// Package nir is a shader IR with the ideas and names of Mesa's NIR: SSA values that have a bit
// size and a lane count, swizzled ALU sources, typed deref chains, variables with modes, and
// intrinsics with named indices. It knows nothing of SPIR-V.
//
// A [Shader] holds functions, and a [Func] holds blocks of instructions. Instructions are
// pointer-free records inside their function; [Value] and [Block] are handles to them, comparable
// and passed by value. A [Builder] adds instructions and [Shader.Validate] checks them.
//
// Reading a function never writes to it, so any number of goroutines may share a finished one.
package nir

//go:generate go run ../gen/nirgen
