package testenv

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Property tries a property on so many cases from a fixed seed, and shrinks the first that fails.
// The flags -rapid.seed and -rapid.checks choose others.
func Property(t *testing.T, cases int, holds func(*rapid.T)) {
	t.Helper()
	setDefault(t, "rapid.seed", 1)
	setDefault(t, "rapid.checks", cases)
	rapid.Check(t, holds)
}

// setDefault gives a flag a value for the length of a test, unless the command line has done so.
func setDefault(t *testing.T, name string, value int) {
	t.Helper()
	f := flag.Lookup(name)
	if f.Value.String() != f.DefValue {
		return
	}
	set := func(text string) {
		if err := f.Value.Set(text); err != nil {
			t.Fatal(err)
		}
	}
	set(strconv.Itoa(value))
	t.Cleanup(func() { set(f.DefValue) })
}
