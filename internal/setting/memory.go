package setting

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

var addressSpaces = []string{"global", "shared", "scratch", "buffer", "generic"}

func addressFormatNames() (names []string) {
	for format := nir.AddressFormat(0); isNamed(format.String()); format++ {
		names = append(names, format.String())
	}
	return names
}

// setAddressFormat reads an item like "global=global32".
func setAddressFormat(t *nir.Target, item string) error {
	a := &t.Addresses
	fields := []*nir.AddressFormat{&a.Global, &a.Shared, &a.Scratch, &a.Buffer, &a.Generic}
	spaceName, formatName, _ := strings.Cut(item, "=")
	space, err := Choose("address space", spaceName, addressSpaces)
	if err != nil {
		return err
	}
	format, err := Choose("address format", formatName, addressFormatNames())
	if err != nil {
		return err
	}
	*fields[space] = nir.AddressFormat(format)
	return nil
}

var (
	memorySpaces     = []string{"global", "constant", "shared", "scratch", "buffer", "input"}
	memoryLimitNames = []string{"max", "align", "power-of-two", "words", "offset", "no-offset", "no-wrap"}
)

// setMemoryLimit reads an item like "all.max=16", "shared.offset=0:65535" or "global.words".
func setMemoryLimit(t *nir.Target, item string) error {
	m := &t.Memory
	spaces := []*nir.AccessLimits{&m.Global, &m.Constant, &m.Shared, &m.Scratch, &m.Buffer, &m.Input}
	space, limit, _ := strings.Cut(item, ".")
	if !strings.EqualFold(space, "all") {
		i, err := Choose("space", space, memorySpaces)
		if err != nil {
			return err
		}
		spaces = spaces[i : i+1]
	}
	for _, limits := range spaces {
		if err := setAccessLimit(limits, limit); err != nil {
			return err
		}
		if err := limits.Validate(); err != nil {
			return errors.New(strings.TrimPrefix(err.Error(), nir.ErrInvalid.Error()+": "))
		}
	}
	return nil
}

func setAccessLimit(l *nir.AccessLimits, limit string) error {
	word, text, _ := strings.Cut(limit, "=")
	i, err := Choose("limit", word, memoryLimitNames)
	if err != nil {
		return err
	}
	name := memoryLimitNames[i]
	sizes := map[string]*uint8{"max": &l.MaxBytes, "align": &l.Align}
	switches := map[string]*bool{"power-of-two": &l.PowerOfTwo, "words": &l.Words, "no-offset": &l.NoOffset, "no-wrap": &l.NoWrap}
	switch {
	case switches[name] != nil:
		return setSwitch(switches[name], cmp.Or(text, "true"))
	case sizes[name] == nil:
		return setOffsetRange(l, text)
	}
	bytes, err := strconv.ParseUint(text, 10, 8)
	if err != nil {
		return fmt.Errorf("expected up to 128 bytes, like %s=4", name)
	}
	*sizes[name] = uint8(bytes)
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
