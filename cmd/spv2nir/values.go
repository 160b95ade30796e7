package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/setting"
)

// An amountValue is a flag for a positive number, which may end in K, M, G or T for a power of 1024.
type amountValue int64

func (v *amountValue) Set(text string) error {
	n, err := setting.ParseAmount(text)
	if err == nil {
		*v = amountValue(n)
	}
	return err
}

func (v *amountValue) String() string {
	n, suffix := int64(*v), ""
	for i := 0; i < len(setting.AmountSuffixes) && n != 0 && n%1024 == 0; i++ {
		n /= 1024
		suffix = setting.AmountSuffixes[i : i+1]
	}
	return strconv.FormatInt(n, 10) + suffix
}

func (*amountValue) Type() string { return "N" }

// A dimensionsValue is a flag for one to three sizes, like "64,4" or "64x4".
type dimensionsValue []uint64

func (v *dimensionsValue) Set(text string) error {
	*v = nil
	for word := range strings.SplitSeq(strings.ReplaceAll(text, "x", ","), ",") {
		n, err := strconv.ParseUint(strings.TrimSpace(word), 10, 64)
		*v = append(*v, n)
		if err != nil || len(*v) > 3 || strings.HasPrefix(text, "0x") {
			return errors.New("expected 1 to 3 decimal numbers, like 64,4")
		}
	}
	return nil
}

func (*dimensionsValue) String() string { return "" }
func (*dimensionsValue) Type() string   { return "X,Y,Z" }
