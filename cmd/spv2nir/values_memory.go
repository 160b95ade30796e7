package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A memoryValue is a flag for the limits on accesses, like "all.max=16,shared.offset=0:65535".
type memoryValue nir.MemoryLimits

var (
	memorySpaces     = []string{"global", "constant", "shared", "scratch", "buffer", "input"}
	memoryLimitNames = []string{"max", "align", "power-of-two", "words", "offset", "no-offset", "no-wrap"}
)

// spaces is in the order of memorySpaces.
func (v *memoryValue) spaces() []*nir.AccessLimits {
	return []*nir.AccessLimits{&v.Global, &v.Constant, &v.Shared, &v.Scratch, &v.Buffer, &v.Input}
}

func (v *memoryValue) Set(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		space, setting, _ := strings.Cut(item, ".")
		spaces := v.spaces()
		if space != "all" {
			i, err := choose("space", space, memorySpaces)
			if err != nil {
				return err
			}
			spaces = spaces[i : i+1]
		}
		for _, limits := range spaces {
			if err := setAccessLimit(limits, setting); err != nil {
				return err
			}
			if err := limits.Validate(); err != nil {
				return err
			}
		}
	}
	return nil
}

func setAccessLimit(l *nir.AccessLimits, setting string) error {
	name, text, hasValue := strings.Cut(setting, "=")
	if _, err := choose("limit", name, memoryLimitNames); err != nil {
		return err
	}
	sizes := map[string]*uint8{"max": &l.MaxBytes, "align": &l.Align}
	switches := map[string]*bool{"power-of-two": &l.PowerOfTwo, "words": &l.Words, "no-offset": &l.NoOffset, "no-wrap": &l.NoWrap}
	switch {
	case sizes[name] != nil:
		bytes, err := strconv.ParseUint(text, 10, 8)
		if err != nil {
			return fmt.Errorf("expected up to 128 bytes, like %s=4", name)
		}
		*sizes[name] = uint8(bytes)
	case switches[name] == nil:
		return setOffsetRange(l, text)
	case hasValue:
		return fmt.Errorf("%s takes no value", name)
	default:
		*switches[name] = true
	}
	return nil
}

func setOffsetRange(l *nir.AccessLimits, text string) error {
	from, to, _ := strings.Cut(text, ":")
	least, errLeast := strconv.ParseInt(from, 10, 32)
	greatest, errGreatest := strconv.ParseInt(to, 10, 32)
	if errLeast != nil || errGreatest != nil {
		return errors.New("expected a range of 32-bit numbers, like offset=-4096:4095")
	}
	l.MinOffset = int32(least)
	l.MaxOffset = int32(greatest)
	l.NoOffset = least == 0 && greatest == 0
	return nil
}

// String is what the help shows as the default, which has no limits.
func (*memoryValue) String() string { return "" }

func (*memoryValue) Type() string { return "SPACE.LIMIT" }
