package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/spv2nir/spv2nir"
	"github.com/spv2nir/spv2nir/internal/input"
	"github.com/spv2nir/spv2nir/internal/setting"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass"
)

// A targetSource is a target file and the flags that prevail over it.
type targetSource struct {
	path   string
	values []*settingValue
	stated nir.Target // by the flags alone
}

// A settingValue is a flag that keeps what it is given, to say it again once the file has been read.
type settingValue struct {
	setting.Setting
	stated *nir.Target
	texts  []string
}

func (v *settingValue) Set(text string) error {
	v.texts = append(v.texts, text)
	return v.Setting.Set(v.stated, text)
}

func (v *settingValue) String() string {
	if v.Syntax != setting.Switch && v.Syntax != setting.Amount || len(v.texts) == 0 {
		return strings.Join(v.texts, ",")
	}
	return v.texts[len(v.texts)-1]
}

func (v *settingValue) Type() string { return v.Syntax }

func (s *targetSource) addFlags(cmd *cobra.Command) {
	addUnder(cmd, targetFlags, func(set *pflag.FlagSet) {
		set.StringVar(&s.path, "target", "", "read the target from this JSON `FILE`; the other flags prevail")
		for _, field := range setting.All() {
			value := &settingValue{Setting: field, stated: &s.stated}
			s.values = append(s.values, value)
			flag := set.VarPF(value, field.Name, "", field.Help)
			if field.Syntax == setting.Switch {
				flag.NoOptDefVal = "true"
			}
		}
	})
	for _, value := range s.values {
		if value.Choices != nil {
			complete(cmd, value.Name, completeList(value.Choices))
		}
	}
}

// read returns the file's target, with what the flags say in its place.
func (s *targetSource) read() (nir.Target, error) {
	target, err := s.readFile()
	if err != nil {
		return target, inFile(s.path, err)
	}
	for _, value := range s.values {
		if len(value.texts) == 0 {
			continue
		}
		if err := value.Override(&target, value.texts); err != nil {
			return target, usageError{fmt.Errorf("--%s does not go with %s: %w", value.Name, nameOf(s.path), err)}
		}
	}
	if err := pass.CheckTarget(target); err != nil {
		return target, usageError{err}
	}
	return target, nil
}

func (s *targetSource) readFile() (nir.Target, error) {
	if s.path == "" {
		return nir.Target{}, nil
	}
	file, err := input.Open(s.path, setting.MaxFileBytes)
	if errors.Is(err, input.ErrTooLarge) {
		err = fmt.Errorf("%w: a target file has at most %d bytes", nir.ErrLimit, setting.MaxFileBytes)
	}
	if err != nil {
		return nir.Target{}, withoutPath(err)
	}
	defer file.Close()
	return spv2nir.ParseTarget(file.Data)
}

// checkHeeded refuses a flag that no pass would see, as the output would not show the slip.
// A file describes a device, and so may say more than one command needs.
func (s *targetSource) checkHeeded(o spv2nir.Options) error {
	runs := func(name string) bool { return o.Preset != "" || slices.Contains(o.Passes, name) }
	lowers := !o.NoLower || runs("explicit-io")
	switch t := s.stated; {
	case t.Lower != 0 && !lowers:
		return errors.New("--lowerings does nothing without --lower")
	case t.LowerOps != nir.OpSet{} && !lowers && !runs("lower-ops"):
		return errors.New("--lower-ops does nothing without --lower")
	case t.Addresses != nir.AddressFormats{} && !runs("explicit-io"):
		return errors.New("--addresses does nothing without --passes explicit-io or --preset")
	case t.VectorOps != nir.VectorOps{} && !runs("scalarize"):
		return errors.New("--vector-ops does nothing without --passes scalarize or --preset")
	case t.Registers != 0 && !runs("rematerialize"):
		return errors.New("--registers does nothing without --passes rematerialize or --preset")
	}
	return nil
}
