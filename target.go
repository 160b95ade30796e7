package spv2nir

import (
	"github.com/spv2nir/spv2nir/internal/setting"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// ParseTarget reads a target from JSON, in UTF-8 or with a byte-order mark in UTF-16. The fields have the
// names of the command's flags, and docs/backend.md lists them. A fault in the text is a [nir.TextError].
func ParseTarget(data []byte) (nir.Target, error) { return setting.Parse(data, pass.CheckTarget) }

// Contract returns the instructions that can reach a back end if p is compiled with some options,
// which must name a preset. It does not cover what [Options.Passes] do afterwards.
func (p *Program) Contract(o Options) (*pass.Contract, error) {
	preset, err := pass.FindPreset(o.Preset)
	if err != nil {
		return nil, err
	}
	if err := pass.CheckTarget(o.Target); err != nil {
		return nil, err
	}
	return preset.Contract(pass.Options{Target: o.Target, KeepBuiltins: o.KeepBuiltins}, p.PointerBits()), nil
}
