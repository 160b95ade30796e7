package view

// jsonVersion is that of the schema below, which docs/formats.md describes. A type, variable,
// function, block or value is referred to by its number, from 0.
const jsonVersion = 1

type jsonShader struct {
	Version        int            `json:"version"`
	PointerBits    int            `json:"pointer_bits"`
	FlushDenormals bool           `json:"flush_denormals,omitzero"`
	FloatControls  []string       `json:"float_controls,omitzero"`
	Addresses      jsonAddresses  `json:"addresses"`
	Types          []jsonType     `json:"types"`
	Printfs        []jsonPrintf   `json:"printfs"`
	Vars           []jsonVariable `json:"variables"`
	Entries        []jsonEntry    `json:"entries"`
	Funcs          []jsonFunc     `json:"functions"`
}

type jsonAddresses struct {
	Global  string `json:"global"`
	Shared  string `json:"shared"`
	Scratch string `json:"scratch"`
	Buffer  string `json:"buffer"`
	Generic string `json:"generic"`
}

type jsonType struct {
	Kind   string      `json:"kind"`
	Name   string      `json:"name,omitzero"`
	Size   int64       `json:"size"`
	Align  int         `json:"align"`
	Bits   int         `json:"bits,omitzero"`
	Mode   string      `json:"mode,omitzero"`
	Elem   *int        `json:"element,omitzero"`
	Len    *int64      `json:"length,omitzero"`
	Stride *int64      `json:"stride,omitzero"`
	Fields []jsonField `json:"fields,omitzero"`
}

type jsonField struct {
	Name   string `json:"name"`
	Type   int    `json:"type"`
	Offset int64  `json:"offset"`
}

type jsonPrintf struct {
	Strings  []string `json:"strings"`
	ArgSizes []int    `json:"arg_sizes"`
}

type jsonVariable struct {
	Name    string        `json:"name"`
	Mode    string        `json:"mode"`
	Type    int           `json:"type"`
	Offset  *int64        `json:"offset,omitzero"`
	Align   uint32        `json:"align,omitzero"`
	Access  []string      `json:"access,omitzero"`
	Set     uint32        `json:"set,omitzero"`
	Binding uint32        `json:"binding,omitzero"`
	Linkage string        `json:"linkage"`
	Init    *jsonConstant `json:"init,omitzero"`
}

type jsonConstant struct {
	Bytes  string      `json:"bytes"`
	Relocs []jsonReloc `json:"relocs"`
}

type jsonReloc struct {
	Offset  int64 `json:"offset"`
	Var     *int  `json:"variable,omitzero"`
	Func    *int  `json:"function,omitzero"`
	Addend  int64 `json:"addend,omitzero"`
	Generic bool  `json:"generic,omitzero"`
}

type jsonEntry struct {
	Name                  string    `json:"name"`
	Func                  int       `json:"function"`
	Args                  []jsonArg `json:"args"`
	Vulkan                bool      `json:"vulkan,omitzero"`
	Initializer           bool      `json:"initializer,omitzero"`
	Finalizer             bool      `json:"finalizer,omitzero"`
	WorkgroupSize         [3]uint32 `json:"workgroup_size,omitzero"`
	WorkgroupSizeHint     [3]uint32 `json:"workgroup_size_hint,omitzero"`
	MaxWorkgroupSize      [3]uint32 `json:"max_workgroup_size,omitzero"`
	SubgroupSize          uint32    `json:"subgroup_size,omitzero"`
	SubgroupsPerWorkgroup uint32    `json:"subgroups_per_workgroup,omitzero"`
	VecTypeHint           string    `json:"vec_type_hint,omitzero"`
	SharedSize            int64     `json:"shared_size,omitzero"`
	SharedAlign           uint32    `json:"shared_align,omitzero"`
	ScratchSize           int64     `json:"scratch_size,omitzero"`
}

type jsonArg struct {
	Var        int    `json:"variable"`
	Pointee    *int   `json:"pointee,omitzero"`
	TypeName   string `json:"type_name,omitzero"`
	Qualifiers string `json:"qualifiers,omitzero"`
}

type jsonFunc struct {
	Name          string         `json:"name"`
	Params        []jsonParam    `json:"params"`
	Result        *int           `json:"result,omitzero"`
	Linkage       string         `json:"linkage"`
	Inline        string         `json:"inline"`
	Builtin       []string       `json:"builtin,omitempty"`
	NoContraction bool           `json:"no_contraction,omitzero"`
	Locals        []jsonVariable `json:"locals"`
	Blocks        []jsonBlock    `json:"blocks"`
	Tree          []jsonStep     `json:"tree,omitzero"`
}

type jsonParam struct {
	Name string `json:"name"`
	Type int    `json:"type"`
}

type jsonBlock struct {
	Merge        *int              `json:"merge,omitzero"`
	Continue     *int              `json:"continue,omitzero"`
	Unroll       string            `json:"unroll,omitzero"`
	UnrollCount  uint8             `json:"unroll_count,omitzero"`
	Flatten      string            `json:"flatten,omitzero"`
	Instructions []jsonInstruction `json:"instructions"`
	Succs        []int             `json:"successors"`
}

type jsonStep struct {
	Kind  string `json:"kind"`
	Block *int   `json:"block,omitzero"`
}

type jsonInstruction struct {
	Op       string       `json:"op"`
	Value    *int         `json:"value,omitzero"`
	Bits     int          `json:"bits,omitzero"`
	Lanes    int          `json:"lanes,omitzero"`
	Flags    []string     `json:"flags,omitzero"`
	Srcs     []jsonSource `json:"sources,omitzero"`
	Constant []string     `json:"constant,omitzero"`
	Cases    []string     `json:"cases,omitzero"`
	// Each op has indices of its own, and each index its own JSON type.
	Indices map[string]any `json:"indices,omitzero"`
	Pos     jsonPos        `json:"position,omitzero"`
}

type jsonSource struct {
	Value   int   `json:"value"`
	Swizzle []int `json:"swizzle,omitzero"`
	Pred    *int  `json:"block,omitzero"`
}

type jsonVarRef struct {
	Global *int `json:"variable,omitzero"`
	Local  *int `json:"local,omitzero"`
}

type jsonPos struct {
	File string `json:"file"`
	Line uint32 `json:"line"`
	Col  uint32 `json:"column"`
}
