package variant

import (
	"brood/internal/contract/program"
	"brood/internal/device"
)

// Forecast implements device.Variants.
func (t *Table) Forecast(launch *device.Launch, arguments device.Arguments) (device.Choice, error) {
	if t.kernel.AutorunUnits > 0 {
		var err error
		launch.Kernel, err = t.LoadGeneric()
		return device.Choice{Variant: program.GenericVariant, Reason: "an autorun kernel always does", Job: t.job(genericKey)}, err
	}
	hasOwnLocalSize := launch.Range.Local[0] != 0
	v, err := t.fit(launch, arguments, Tuned)
	if err != nil {
		return device.Choice{}, err
	}
	n := t.needOf(&launch.Range, arguments, hasOwnLocalSize)
	choice := device.Choice{Job: v.job(), Needs: v.reliesOn.buffers}
	switch {
	case v.key == n.withImages(singleItemKey):
		choice.Variant, choice.Reason = program.SingleItemVariant, "the kernel has pipes, and the launch one work-item"
	case v.key.isLone():
		choice.Variant, choice.Reason = program.LoneItemsVariant, "there are many groups of one work-item"
	case v.reliesOn.isSpecialised():
		choice.Variant, choice.Reason = program.SpecialisedVariant, "the local size divides the range"
	case v.key.commonRanges:
		choice.Variant, choice.Reason = program.CommonCaseVariant, whyCommonCase(v, &n, hasOwnLocalSize)
	default:
		choice.Variant, choice.Reason = program.GenericVariant, whyGeneric(&n)
	}
	return choice, nil
}

func whyCommonCase(v *variant, n *need, hasOwnLocalSize bool) string {
	switch {
	case !hasOwnLocalSize:
		return "the launch gives no local size"
	case n.groupSize[0] == 0:
		return "the local size does not divide the range"
	case v.ignoresGroups:
		return "the kernel does not see its groups"
	default:
		return "earlier launches have had too many other local sizes"
	}
}

func whyGeneric(n *need) string {
	switch {
	case !n.canSpecialise:
		return "the device's work-group compiler makes no other"
	case !n.hasSmallIDs:
		return "the ids pass 31 bits"
	case n.isNarrow:
		return "the groups are too narrow along dimension 0 for any other"
	default:
		return "no other could be made"
	}
}
