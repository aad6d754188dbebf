package pipeline

import (
	"errors"
	"slices"

	"brood/internal/compiler/lower"
	"brood/internal/compiler/pass"
	"brood/internal/compiler/portable"
	"brood/internal/contract/feature"
)

// Link makes an executable of linked portable modules. It declines a program that has errors.
var Link = pass.NewTable(
	pass.Required("check", checkAllowingRecursion),
	pass.Required("unfold-recursion", func(unit *Unit) error { return lower.UnfoldRecursion(unit.Module) }).When(isRecursive).After("check"),
	pass.Required("check-unfolded", checkPortable).When(isRecursive).After("unfold-recursion"),
	pass.Required("blocking-pipes", onModule(lower.BlockingPipes)).After("check-unfolded"),
	pass.Required("channels", wireChannels).After("blocking-pipes"), // whose bit their handles need not carry
	pass.Required("drop-unreached", onModule(portable.DropUnreached)).After("channels"),
)

func checkPortable(unit *Unit) error {
	if err := portable.Check(unit.Module, func(name string) bool { return unit.Library.Defines(name) || lower.IsWiredLater(name) }); err != nil {
		return pass.DeclinedError{Reason: err}
	}
	return nil
}

// checkAllowingRecursion finds out whether there is any to unfold, so that other programs pay nothing for that.
func checkAllowingRecursion(unit *Unit) error {
	err := checkPortable(unit)
	if unit.isRecursive = errors.As(err, new(portable.RecursionError)); unit.isRecursive {
		return nil
	}
	return err
}

func wireChannels(unit *Unit) (err error) {
	if unit.Network, err = lower.WireChannels(unit.Module, slices.Contains(unit.Target.Language, feature.Channels)); err != nil {
		return pass.DeclinedError{Reason: err}
	}
	return nil
}

func isRecursive(unit *Unit) bool { return unit.isRecursive }
