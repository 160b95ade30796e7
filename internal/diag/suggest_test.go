package diag

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"dce", "cse", "structurize", "explicit-io", "global", "local", "x"}
	for word, want := range map[string]string{
		"dec": "dce", "DCE": "dce", "structurise": "structurize", "explicit_io": "explicit-io",
		"struct": "structurize", "golbal": "global", "locals": "local", "X": "x",
		"y": "", "": "", "banana": "", strings.Repeat("a", 1<<20): "",
	} {
		if got, ok := Nearest(word, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%.20q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}

func TestHint(t *testing.T) {
	for _, test := range []struct{ word, names, want string }{
		{"vad", "saxpy vadd", `; did you mean "vadd"?`},
		{"main", "saxpy vadd", `; choose from "saxpy", "vadd"`},
		{"main", "1 2 3 4 5 6 7 8 9 a b c d e", `; choose from "1", "2", "3", "4", "5", "6", "7", "8", "9", "a", "b", "c" and 2 more`},
		{"main", "", ""},
	} {
		if got := Hint(test.word, strings.Fields(test.names)); got != test.want {
			t.Errorf("Hint(%q, %q) = %q, want %q", test.word, test.names, got, test.want)
		}
	}
}
