package optable

var printfInfo = &Index{Name: "PrintfInfo", Text: "fmt_idx", Doc: "the format that v prints.", Kind: PrintfIndex}

var _ = family(Family{Name: "printf", Indices: indices(printfInfo), Ops: []Op{
	{
		Name: "Printf", Text: "printf", Doc: "prints the fields of the struct at args. It is 0, or -1 if the buffer is full.",
		Srcs: srcs(derefOf("args")), Result: int32Of(""), Indices: indices(printfInfo), Rule: "checkPrintf",
	},
	systemValue("LoadPrintfBuffer", "load_printf_buffer_address", "is the global address of the printf buffer.", addressOf("")),
	count("LoadPrintfBufferSize", "load_printf_buffer_size", "is the size of the printf buffer in bytes."),
}})
