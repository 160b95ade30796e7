package info

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/nir"
)

// A list is a slice that is [] in JSON even if it is nil.
type list[T any] []T

func (l list[T]) MarshalJSON() ([]byte, error) { return json.Marshal(append([]T{}, l...)) }

type kernel struct {
	Name      string         `json:"name"`
	Signature string         `json:"signature"`
	Args      list[argument] `json:"args"`
	ArgsSize  int64          `json:"args_size"`
	Resources []resource     `json:"resources,omitempty"`

	Vulkan                bool      `json:"vulkan,omitempty"`
	Initializer           bool      `json:"initializer,omitempty"`
	Finalizer             bool      `json:"finalizer,omitempty"`
	WorkgroupSize         [3]uint32 `json:"workgroup_size,omitzero"`
	WorkgroupSizeHint     [3]uint32 `json:"workgroup_size_hint,omitzero"`
	MaxWorkgroupSize      [3]uint32 `json:"max_workgroup_size,omitzero"`
	SubgroupSize          uint32    `json:"subgroup_size,omitempty"`
	SubgroupsPerWorkgroup uint32    `json:"subgroups_per_workgroup,omitempty"`
	VecTypeHint           string    `json:"vec_type_hint,omitempty"`

	LocalMemSize   int64        `json:"local_mem_size"`
	LocalMemAlign  int          `json:"local_mem_align"`
	PrivateMemSize int64        `json:"private_mem_size"`
	Features       list[string] `json:"features"`

	Stats *stats `json:"stats,omitempty"`
}

type argument struct {
	Name       string       `json:"name"`
	Kind       string       `json:"kind"`
	Type       string       `json:"type"`
	Qualifiers list[string] `json:"qualifiers"`
	Space      string       `json:"address_space,omitempty"`
	Access     list[string] `json:"access"`
	Offset     int64        `json:"offset"`
	Size       int64        `json:"size"`
	Align      int          `json:"align"`
}

type resource struct {
	Name    string       `json:"name"`
	Mode    string       `json:"mode"`
	Type    string       `json:"type"`
	Access  list[string] `json:"access"`
	Set     uint32       `json:"set"`
	Binding uint32       `json:"binding"`
	Size    int64        `json:"size"`
}

func kernelOf(k *spv2nir.Kernel) kernel {
	e := k.Entry
	described := kernel{
		Name: k.Name, Signature: k.String(), ArgsSize: k.ArgsSize,
		Vulkan: e.Vulkan, Initializer: e.Initializer, Finalizer: e.Finalizer,
		WorkgroupSize: e.WorkgroupSize, WorkgroupSizeHint: e.WorkgroupSizeHint, MaxWorkgroupSize: e.MaxWorkgroupSize,
		SubgroupSize: e.SubgroupSize, SubgroupsPerWorkgroup: e.SubgroupsPerWorkgroup, VecTypeHint: e.VecTypeHint,
		LocalMemSize: k.LocalMemSize, LocalMemAlign: k.LocalMemAlign, PrivateMemSize: k.PrivateMemSize, Features: members(k.Features),
	}
	for _, a := range k.Args {
		described.Args = append(described.Args, argument{
			a.Name, a.Kind.String(), a.TypeName, strings.Fields(a.Qualifiers), a.SpaceName(), members(a.Access), a.Offset, a.Size, a.Align,
		})
	}
	for _, v := range k.Resources {
		described.Resources = append(described.Resources, resource{
			v.Name, v.Mode.String(), v.Type.String(), members(v.Access), v.Set, v.Binding, v.Type.Size(),
		})
	}
	return described
}

func members[T interface {
	nir.Access | nir.Features
	fmt.Stringer
}](set T) []string {
	if set == 0 {
		return nil
	}
	return strings.Split(set.String(), "|")
}
