package nir

import "errors"

// The kinds of error, for [errors.Is]. Every package of the module that refuses its input wraps one.
var (
	ErrInvalid     = errors.New("invalid")      // the input is malformed
	ErrUnsupported = errors.New("unsupported")  // the input may be right, but cannot be handled
	ErrLimit       = errors.New("over a limit") // the input would cost more than is allowed
)

// A BuildError is what a [Builder] or a type constructor panics with when asked for something
// malformed. In a pass that is a bug. A front end may recover it, and so have the shapes in its
// input checked by the rules of the validator.
type BuildError struct{ Err error }

func (e *BuildError) Error() string { return e.Err.Error() }

func require(ok bool, problem string) {
	if !ok {
		panic(&BuildError{errors.New(problem)})
	}
}

func must(err error) {
	if err != nil {
		panic(&BuildError{err})
	}
}
