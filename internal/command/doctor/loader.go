package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"brood/internal/command/icd"
	"brood/internal/runtime/core"
	"brood/internal/runtime/setting"
	"brood/internal/toolchain/client"
)

const (
	platformName = "Brood"
	coreName     = "libbrood-core.so"
)

func checkLoader(settings setting.Settings) Finding {
	const unaffected = "; the brood command and the Go package do not need it"
	if environment := os.Getenv("CONDA_PREFIX"); isBlind(environment) {
		return trouble(Warning, "the programs of the conda environment "+environment+" have a loader of their own, which does not see Brood"+unaffected,
			howToRegisterIn(environment))
	}
	platforms, err := icd.Platforms(icd.LoaderName)
	if err != nil {
		return trouble(Warning, fmt.Sprintf("there is no OpenCL loader (%v)%s", err, unaffected),
			"For OpenCL programs, install one. On Debian or Ubuntu:\nsudo apt-get install ocl-icd-libopencl1")
	}
	for _, registered := range icd.Registrations() {
		if absent := absentPart(registered.Library, settings); absent != "" {
			return trouble(Failed, fmt.Sprintf("%s names %s, but there is no %s", registered.Source, registered.Library, absent),
				"Install Brood again, or remove "+registered.Source+".")
		}
	}
	if !slices.Contains(platforms, platformName) {
		return trouble(Warning, "OpenCL programs do not see Brood's platform"+unaffected, howToRegister())
	}
	return fine("OpenCL programs see %s%s", strings.Join(platforms, ", "), noteOnFile())
}

// noteOnFile is a further line, if the variable suits only one of the loaders.
func noteOnFile() string {
	if info, err := os.Stat(os.Getenv("OCL_ICD_VENDORS")); err != nil || info.IsDir() {
		return ""
	}
	return "\nOCL_ICD_VENDORS names a file, which only ocl-icd takes. Khronos's loader needs a folder."
}

// absentPart names a file that a registered library of Brood's lacks, if any.
func absentPart(library string, settings setting.Settings) string {
	if filepath.Base(library) != icd.ShimName || !filepath.IsAbs(library) {
		return ""
	}
	library, err := filepath.EvalSymlinks(library)
	if err != nil {
		return "such file"
	}
	needed := []string{coreName}
	if settings.Compiler == "" {
		needed = append(needed, client.CompilerName)
	}
	for _, name := range needed {
		if _, err := os.Stat(filepath.Join(filepath.Dir(library), name)); err != nil {
			return name + " beside it"
		}
	}
	return ""
}

func howToRegister() string {
	library, found := icd.ShimBeside(core.CompilerPath())
	if !found {
		return "Install Brood's package, or run 'make install' in its source."
	}
	forShell := "For this shell:  export OCL_ICD_VENDORS="
	if folder, found := icd.FolderOf(library); found {
		forShell += quoted(folder)
	} else {
		forShell += fmt.Sprintf(`"$HOME/.config/brood/vendors/" && mkdir -p "$OCL_ICD_VENDORS" && echo %s >"$OCL_ICD_VENDORS/%s"`,
			quoted(library), icd.FileName)
	}
	if vendors := os.Getenv("OCL_ICD_VENDORS"); vendors != "" {
		return "OCL_ICD_VENDORS is " + vendors + ", which hides all other platforms." + noteOnFile() + "\n" + forShell
	}
	return fmt.Sprintf("%s\nFor good:        sudo mkdir -p %[2]s && echo %s | sudo tee %[2]s/%[4]s",
		forShell, icd.SystemFolder, quoted(library), icd.FileName)
}
