// Package option lets an error name an option as data, so that a command can show it as a flag and a study as a key.
package option

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/lazy"
)

// Use is an option as a message names it. It prints as a flag.
type Use struct {
	Name   string
	Values []string
	// Switch marks an option that is on or off.
	Switch bool
}

// Named returns an option with the values that a message suggests, if any. Several values are a list.
func Named(name string, values ...string) Use { return Use{Name: name, Values: values} }

// Switch returns an option that is to be turned on.
func Switch(name string) Use { return Use{Name: name, Switch: true} }

func (u Use) String() string {
	return strings.TrimSpace("--" + u.Name + " " + strings.Join(u.Values, ","))
}

var plainYAML = lazy.Regexp(`^-?[\pL\d_.][\pL\d_./ -]*$`)

// Key spells the option as a study file does.
func (u Use) Key() string {
	values := slices.Clone(u.Values)
	for i, value := range values {
		if !plainYAML().MatchString(value) || strings.EqualFold(value, "null") {
			values[i] = strconv.Quote(value)
		}
	}
	switch {
	case u.Switch:
		return u.Name + ": true"
	case len(u.Values) == 0:
		return "the key " + u.Name
	case len(u.Values) == 1:
		return u.Name + ": " + values[0]
	}
	return u.Name + ": [" + strings.Join(values, ", ") + "]"
}

// Error is an error whose message names options.
type Error struct {
	error
	format string
	args   []any
}

// Errorf is fmt.Errorf for a message with arguments of type Use. Wrap the result with %w, so that they are kept.
func Errorf(format string, args ...any) error {
	return &Error{fmt.Errorf(format, args...), format, args}
}

func (e *Error) Unwrap() error { return e.error }

// Uses returns the options that an error and its causes name.
func Uses(err error) (uses []Use) {
	walk(err, func(e *Error) {
		for _, arg := range e.args {
			if use, ok := arg.(Use); ok {
				uses = append(uses, use)
			}
		}
	})
	return uses
}

// AsKeys returns err with its options spelled as the keys of a study file. It passes nil through.
func AsKeys(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	walk(err, func(e *Error) {
		args := slices.Clone(e.args)
		for i, arg := range args {
			if use, ok := arg.(Use); ok {
				args[i] = use.Key()
			}
		}
		message = strings.ReplaceAll(message, e.Error(), fmt.Errorf(e.format, args...).Error())
	})
	return &respelled{message, err}
}

type respelled struct {
	message string
	cause   error
}

func (e *respelled) Error() string { return e.message }
func (e *respelled) Unwrap() error { return e.cause }

// walk visits each *Error among err and its causes, the outermost first.
func walk(err error, visit func(*Error)) {
	if e, ok := err.(*Error); ok { //nolint:errorlint // The walk itself unwraps.
		visit(e)
	}
	switch e := err.(type) { //nolint:errorlint // As above.
	case interface{ Unwrap() error }:
		walk(e.Unwrap(), visit)
	case interface{ Unwrap() []error }:
		for _, cause := range e.Unwrap() {
			walk(cause, visit)
		}
	}
}
