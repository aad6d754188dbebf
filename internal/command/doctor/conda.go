package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"brood/internal/command/icd"
	"brood/internal/runtime/core"
)

// isBlind reports whether a conda environment has a loader that does not list Brood.
func isBlind(environment string) bool {
	if environment == "" {
		return false
	}
	platforms, err := icd.Platforms(filepath.Join(environment, "lib", icd.LoaderName))
	return err == nil && !slices.Contains(platforms, platformName)
}

func howToRegisterIn(environment string) string {
	library, found := icd.ShimBeside(core.CompilerPath())
	if !found || os.Getenv("OCL_ICD_VENDORS") != "" {
		return howToRegister()
	}
	return fmt.Sprintf("Install Brood's conda package there, or register this copy:\nmkdir -p %s && echo %s >%[1]s/%[3]s",
		quoted(filepath.Join(environment, icd.SystemFolder)), quoted(library), icd.FileName)
}
