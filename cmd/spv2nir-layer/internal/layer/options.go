package layer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/backend/openclc"
)

// options are an application's options for a build, a compilation or a link.
type options struct {
	text string // as it gave them
	// forDriver leaves out those that are about source text, which would now apply to ours.
	forDriver string

	relaxedMath, uniformGroups, createLibrary, enableLinkOptions bool
	// hasUnknown is set by an option that is not OpenCL's. The driver may know it.
	hasUnknown bool
}

// aboutSource has the options that mean nothing for SPIR-V. Those that take an argument are true.
var aboutSource = map[string]bool{
	"-D": true, "-I": true, "-U": true, "-x": true,
	"-w": false, "-Werror": false, "-cl-single-precision-constant": false, "-cl-strict-aliasing": false, "-cl-kernel-arg-info": false,
}

var aboutSourcePrefixes = [...]string{"-D", "-I", "-U", "-cl-std=", "-spir-std="}

// mathOptions may be given to the linker too.
var mathOptions = [...]string{
	"-cl-denorms-are-zero", "-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
	"-cl-fast-relaxed-math", "-cl-no-subgroup-ifp",
}

var compilerOptions = [...]string{"-cl-mad-enable", "-cl-opt-disable", "-cl-fp32-correctly-rounded-divide-sqrt", "-g"}

// optionWord matches one word, in which quotes and backslashes keep spaces.
var optionWord = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\\.|\S)+`)

func parseOptions(text string) options {
	o := options{text: text}
	var kept []string
	words := optionWord.FindAllString(text, -1)
	for i := 0; i < len(words); i++ {
		word := words[i]
		takesArgument, ignored := aboutSource[word]
		switch {
		case takesArgument:
			i++
		case ignored || slices.ContainsFunc(aboutSourcePrefixes[:], func(prefix string) bool { return strings.HasPrefix(word, prefix) }):
		case word == "-cl-uniform-work-group-size":
			o.uniformGroups = true
		case word == "-create-library":
			o.createLibrary = true
		case word == "-enable-link-options":
			o.enableLinkOptions = true
		default:
			kept = append(kept, word)
			o.hasUnknown = o.hasUnknown || !slices.Contains(mathOptions[:], word) && !slices.Contains(compilerOptions[:], word)
		}
	}
	o.forDriver = strings.Join(kept, " ")
	o.relaxedMath = slices.Contains(kept, "-cl-fast-relaxed-math")
	return o
}

// suitLinker leaves it to the driver to judge an unknown option, unless no driver will see it.
func (o options) suitLinker() bool {
	if o.createLibrary {
		return !o.hasUnknown
	}
	return !o.enableLinkOptions
}

// sourceOptions returns the options to build a source with. Warnings about it would not help the user.
func sourceOptions(source *openclc.Source, given string) string {
	return strings.TrimSpace("-cl-std=" + source.Version.String() + " -w " + given)
}

func (o options) forLinker() string {
	words := strings.Fields(o.forDriver)
	if o.createLibrary {
		words = append(words, "-create-library")
	}
	if o.enableLinkOptions {
		words = append(words, "-enable-link-options")
	}
	return strings.Join(words, " ")
}

// commonOptions returns the options for one source made of modules that were compiled apart. One
// that loosens arithmetic holds only if all had it, and the one that tightens it if any had.
func commonOptions(lists []string) string {
	const tightens = "-cl-fp32-correctly-rounded-divide-sqrt"
	var common []string
	for i, list := range lists {
		words := optionWord.FindAllString(list, -1)
		if i == 0 {
			common = words
		}
		common = slices.DeleteFunc(slices.Clone(common), func(word string) bool { return word != tightens && !slices.Contains(words, word) })
		if slices.Contains(words, tightens) && !slices.Contains(common, tightens) {
			common = append(common, tightens)
		}
	}
	return strings.Join(common, " ")
}
