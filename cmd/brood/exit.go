package main

import (
	"errors"
	"fmt"

	"brood/internal/runtime/core"
)

// The exit codes other than 0. Go's runtime exits with 2 if Brood itself crashes.
const (
	exitFailed      = 1
	exitBuildFailed = 3
	exitUsage       = 64 // as in sysexits.h
)

// usageError is a fault in what the user asked for, found before any kernel ran.
type usageError struct{ error }

func misuse(format string, values ...any) error { return usageError{fmt.Errorf(format, values...)} }

// statusError is the exit code of a traced program that has failed, which has said why itself.
type statusError int

func (s statusError) Error() string { return fmt.Sprint("the program exited with code ", int(s)) }

func exitCode(err error) int {
	var status statusError
	switch {
	case errors.As(err, &status):
		return int(status)
	case errors.As(err, new(usageError)):
		return exitUsage
	case errors.Is(err, core.ErrBuildFailed), errors.Is(err, core.ErrNoExecutable):
		return exitBuildFailed
	default:
		return exitFailed
	}
}

// blame marks the core's refusal of a request as the user's fault, unless the machine is at fault.
func blame(err error) error {
	if err == nil || errors.Is(err, core.ErrOutOfMemory) || errors.Is(err, core.ErrOutOfResources) || errors.Is(err, core.ErrNoExecutable) {
		return err
	}
	return usageError{err}
}
