package setting

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/diag"
)

// Choose returns the position of word in names, whatever its letter case, and whether it has dashes or underscores.
func Choose(what, word string, names []string) (int, error) {
	word = strings.TrimSpace(word)
	dashed := func(name string) string { return strings.ReplaceAll(name, "_", "-") }
	i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(dashed(name), dashed(word)) })
	if i < 0 {
		return 0, fmt.Errorf("no %s is named %q%s", what, word, diag.Hint(word, names))
	}
	return i, nil
}

// isNamed reports whether an enumeration's String gave a name, and not a number for want of one.
func isNamed(text string) bool { return text[0] > '9' }

// AmountSuffixes stand for the powers of 1024, from the first on.
const AmountSuffixes = "KMGT"

// ParseAmount reads a positive number, which may end in one of [AmountSuffixes].
func ParseAmount(text string) (int64, error) {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	digits, shift := strings.TrimRight(text, AmountSuffixes), 0
	if suffix := text[len(digits):]; suffix != "" {
		shift = 10 * (1 + strings.Index(AmountSuffixes, suffix))
	}
	n, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || n <= 0 || n > math.MaxInt64>>shift || len(text) > len(digits)+1 {
		return 0, errors.New("expected a positive number, like 5000 or 64M")
	}
	return n << shift, nil
}
