package pass

// Structurize lets tests apply the pass to one function, and see whether it changed.
var Structurize = structurize
