package doctor

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brood/internal/device"
	"brood/internal/device/nvidia/cuda"
	"brood/internal/runtime/core"
	"brood/internal/runtime/setting"
)

func checkGPU(settings setting.Settings) Finding {
	const orDoWithout = "\nTo do without GPUs, set BROOD_CUDA_DRIVER=none."
	switch err := core.MissingGPUs(); {
	case settings.CUDADriver == setting.NoDriver:
		return fine("off, since BROOD_CUDA_DRIVER is %s", setting.NoDriver)
	case err == nil:
		return fine("%s", strings.Join(gpuNames(), ", "))
	case !errors.Is(err, cuda.ErrNoLibrary):
		return trouble(Warning, err, "Run nvidia-smi. If that fails too, install NVIDIA's driver again and restart the machine."+orDoWithout)
	case settings.CUDADriver != "":
		return trouble(Warning, err, "Set BROOD_CUDA_DRIVER to the path of libcuda.so.1, or unset it."+orDoWithout)
	case hasNVIDIACard():
		return trouble(Warning, err, "Install NVIDIA's driver, which has libcuda.so.1."+orDoWithout)
	default:
		return fine("this machine has no NVIDIA GPU, and needs no driver")
	}
}

func gpuNames() (names []string) {
	devices, _ := core.Devices() // checkCompiler tells if there are none
	for _, d := range devices {
		if d.Kind == device.GPU {
			names = append(names, d.Name)
		}
	}
	return names
}

// hasNVIDIACard looks on the PCI bus for a display controller of NVIDIA's.
func hasNVIDIACard() bool {
	cards, _ := filepath.Glob("/sys/bus/pci/devices/*") // the pattern is well formed
	return slices.ContainsFunc(cards, func(card string) bool {
		starts := func(file, prefix string) bool {
			text, err := os.ReadFile(filepath.Join(card, file))
			return err == nil && strings.HasPrefix(string(text), prefix)
		}
		return starts("vendor", "0x10de") && starts("class", "0x03")
	})
}
