package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
	"github.com/spv2nir/spv2nir/nir"
)

// choose returns the position of word in names, whatever its letter case.
func choose(what, word string, names []string) (int, error) {
	word = strings.TrimSpace(word)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) }); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("no %s is named %q%s", what, word, diag.Hint(word, names))
}

// isNamed reports whether an enumeration's String gave a name, and not a number for want of one.
func isNamed(text string) bool { return text[0] > '9' }

type bitSet interface {
	~uint32
	fmt.Stringer
}

// A setValue is a flag that lists members of one of nir's sets.
type setValue[T bitSet] struct {
	set  *T
	what string
}

func (v setValue[T]) names() (names []string) {
	for bit := T(1); bit != 0 && isNamed(bit.String()); bit <<= 1 {
		names = append(names, bit.String())
	}
	return names
}

func (v setValue[T]) Set(list string) error {
	names := v.names()
	for word := range strings.SplitSeq(list, ",") {
		i, err := choose(v.what, word, append(names, "all"))
		switch {
		case err != nil:
			return err
		case i == len(names):
			*v.set = 1<<len(names) - 1
		default:
			*v.set |= 1 << i
		}
	}
	return nil
}

func (v setValue[T]) String() string {
	if *v.set == 0 {
		return ""
	}
	return strings.ReplaceAll((*v.set).String(), "|", ",")
}

func (setValue[T]) Type() string { return "A,B" }

// An addressesValue is a flag like "global=global32,shared=offset32".
type addressesValue nir.AddressFormats

var spaceNames = []string{"global", "shared", "scratch", "buffer", "generic"}

func addressFormatNames() (names []string) {
	for format := nir.AddressFormat(0); isNamed(format.String()); format++ {
		names = append(names, format.String())
	}
	return names
}

// formats is in the order of spaceNames.
func (v *addressesValue) formats() []*nir.AddressFormat {
	return []*nir.AddressFormat{&v.Global, &v.Shared, &v.Scratch, &v.Buffer, &v.Generic}
}

func (v *addressesValue) Set(list string) error {
	for pair := range strings.SplitSeq(list, ",") {
		spaceName, formatName, _ := strings.Cut(pair, "=")
		space, err := choose("address space", spaceName, spaceNames)
		if err != nil {
			return err
		}
		format, err := choose("address format", formatName, addressFormatNames())
		if err != nil {
			return err
		}
		*v.formats()[space] = nir.AddressFormat(format)
	}
	return nil
}

func (v *addressesValue) String() string {
	var pairs []string
	for i, format := range v.formats() {
		if *format != nir.AddressDefault {
			pairs = append(pairs, spaceNames[i]+"="+format.String())
		}
	}
	return strings.Join(pairs, ",")
}

func (*addressesValue) Type() string { return "SPACE=FORMAT" }

// An accuracyValue is a flag like "exp2=2,rcp=1".
type accuracyValue nir.Accuracy

var approximateOps = []string{"exp2", "log2", "rcp", "rsq"}

// errors is in the order of approximateOps.
func (v *accuracyValue) errors() []*uint8 { return []*uint8{&v.Exp2, &v.Log2, &v.Rcp, &v.Rsq} }

func (v *accuracyValue) Set(list string) error {
	for pair := range strings.SplitSeq(list, ",") {
		name, number, _ := strings.Cut(pair, "=")
		op, err := choose("approximate op", name, approximateOps)
		if err != nil {
			return err
		}
		ulps, err := strconv.ParseUint(number, 10, 8)
		if err != nil || ulps == 0 {
			return fmt.Errorf("expected 1 to 255 ULP, like %s=2", approximateOps[op])
		}
		*v.errors()[op] = uint8(ulps)
	}
	return nil
}

func (v *accuracyValue) String() string {
	var pairs []string
	for i, ulps := range v.errors() {
		if *ulps != 0 {
			pairs = append(pairs, fmt.Sprintf("%s=%d", approximateOps[i], *ulps))
		}
	}
	return strings.Join(pairs, ",")
}

func (*accuracyValue) Type() string { return "OP=ULP" }

// An amountValue is a flag for a positive number, which may end in K, M, G or T for a power of 1024.
type amountValue int64

const amountSuffixes = "KMGT"

func (v *amountValue) Set(text string) error {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	digits, shift := strings.TrimRight(text, amountSuffixes), 0
	if suffix := text[len(digits):]; suffix != "" {
		shift = 10 * (1 + strings.Index(amountSuffixes, suffix))
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || n <= 0 || n > math.MaxInt64>>shift || len(text) > len(digits)+1 {
		return errors.New("expected a positive number, like 5000 or 64M")
	}
	*v = amountValue(n << shift)
	return nil
}

func (v *amountValue) String() string {
	n, suffix := int64(*v), ""
	for i := 0; i < len(amountSuffixes) && n != 0 && n%1024 == 0; i++ {
		n = n / 1024
		suffix = amountSuffixes[i : i+1]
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
