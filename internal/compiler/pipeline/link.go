package pipeline

import (
	"errors"

	"brood/internal/compiler/lower"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/portable"
)

// Link makes an executable of linked portable modules. It declines a program that has errors.
var Link = pass.NewTable(
	pass.Required("check", checkAllowingRecursion),
	pass.Required("unfold-recursion", func(unit *Unit) error { return lower.UnfoldRecursion(unit.Module) }).When(isRecursive).After("check"),
	pass.Required("check-unfolded", check).When(isRecursive).After("unfold-recursion"),
	pass.Required("blocking-pipes", onModule(lower.BlockingPipes)).After("check-unfolded"),
)

func check(unit *Unit) error {
	if err := portable.Check(unit.Module, unit.Library.Defines); err != nil {
		return pass.DeclinedError{Reason: err}
	}
	return nil
}

// checkAllowingRecursion finds out whether there is any to unfold, so that other programs pay nothing for that.
func checkAllowingRecursion(unit *Unit) error {
	err := check(unit)
	if unit.isRecursive = errors.As(err, new(portable.RecursionError)); unit.isRecursive {
		return nil
	}
	return err
}

func isRecursive(unit *Unit) bool { return unit.isRecursive }
