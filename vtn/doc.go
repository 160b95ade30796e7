// Package vtn translates SPIR-V compute modules to NIR.
//
// [Open] indexes a module in one pass. [Module.Translate] then builds a shader from all its
// functions or from what one entry point reaches, and a [Library] builds single functions on demand.
//
// The translator is liberal where real compilers emit invalid SPIR-V whose meaning is plain.
// All else that it cannot translate it refuses with an [Error]; what it accepts is valid NIR.
package vtn

// Inside, three types do the work. A scope holds what the module declares, under one set of
// options. A declarer adds one declaration to it, and a translator builds one function's body.
//
// An instruction is handled by a method named op, cl or glsl plus its name, or by a row of a
// table marked //vtn:dispatch. The generator finds both. A handler refuses its instruction by
// panicking with invalidf or unsupportedf, and may leave the checking of shapes to nir's builder.

//go:generate go run ../gen/vtngen
