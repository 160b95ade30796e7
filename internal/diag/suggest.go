// Package diag words the parts of messages that hold names: it quotes them, and finds the one that
// a user probably meant.
package diag

import (
	"strconv"
	"strings"

	"github.com/hbollon/go-edlib"
)

// maxLen bounds the quadratic comparison: nobody types a longer name.
const maxLen = 128

// Nearest returns the name closest to word, ignoring letter case, if one is close enough to be a
// slip of the hand or word is its beginning. Of equally close names the first wins.
func Nearest(word string, names []string) (string, bool) {
	if word == "" || len(word) > maxLen {
		return "", false
	}
	word = strings.ToLower(word)
	allowed := (len(word) + 2) / 3
	best, least := "", allowed+1
	for _, name := range names {
		lower, d := strings.ToLower(name), least
		if max(len(lower)-len(word), len(word)-len(lower)) < least {
			d = edlib.OSADamerauLevenshteinDistance(word, lower)
		}
		if len(word) >= 3 && strings.HasPrefix(lower, word) {
			d = min(d, allowed)
		}
		if d < least && d < len(word) {
			best = name
			least = d
		}
	}
	return best, best != ""
}

// Hint returns an ending for a message about an unknown word: the nearest name as a question, or
// else the first few names, or nothing if there are none.
func Hint(word string, names []string) string {
	if name, ok := Nearest(word, names); ok {
		return "; did you mean " + strconv.Quote(name) + "?"
	}
	if len(names) == 0 {
		return ""
	}
	return "; choose from " + List(names)
}

// List quotes the first few names, and counts the rest.
func List(names []string) string {
	const shown = 12
	quoted := make([]string, min(len(names), shown))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	list := strings.Join(quoted, ", ")
	if len(names) > shown {
		list += " and " + strconv.Itoa(len(names)-shown) + " more"
	}
	return list
}
