// Package diag words the parts of messages that hold names: it quotes them, and finds the one that
// a user probably meant.
package diag

import (
	"strconv"
	"strings"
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
			d = distance(word, lower)
		}
		if len(word) >= 3 && strings.HasPrefix(lower, word) {
			d = min(d, allowed)
		}
		if d < least && d < len(word) {
			best, least = name, d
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

// distance counts the insertions, deletions, replacements and swaps of neighbours from a to b.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			d := old[j]
			if a[i] != b[j] {
				d = 1 + min(d, old[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				d = min(d, older[j-1]+1)
			}
			row[j+1] = d
		}
	}
	return row[len(b)]
}
