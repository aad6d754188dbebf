package explain

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"brood/internal/contract/program"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// pageData is what page.js shows. It numbers the lines of all files in one run, from 1, and 0 is no line.
type pageData struct {
	Files   []pageFile   `json:"files"`
	Stages  []pageStage  `json:"stages"`
	Kernels []pageKernel `json:"kernels"`
}

type pageFile struct {
	Name  string   `json:"name"`
	Lines []string `json:"lines"`
}

// pageStage has no code if the pass has changed nothing.
type pageStage struct {
	Pass string `json:"pass"`
	Part string `json:"part,omitempty"`
	Code string `json:"code,omitempty"`
	From []int  `json:"from,omitempty"`
}

type pageKernel struct {
	Name    string      `json:"name"`
	Heading string      `json:"heading"`
	Facts   []pageFact  `json:"facts"`
	Notes   []pageNote  `json:"notes"`
	Stages  []pageStage `json:"stages"`
}

type pageFact struct {
	Text    string   `json:"text"`
	Details []string `json:"details"`
	// Lines has the source line of each detail, if they have any.
	Lines []int `json:"lines,omitempty"`
}

type pageNote struct {
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Text   string `json:"text"`
	// Class is "costly", "cheap" or "structure".
	Class string `json:"class"`
}

// pager holds the number before each file's first line.
type pager struct {
	*Report
	offsets map[string]int
}

// WritePage writes a page that needs no other file. The report must have its stages.
func (r *Report) WritePage(out io.Writer) error {
	p, data, count := pager{r, map[string]int{}}, pageData{}, 0
	includes := slices.DeleteFunc(slices.Sorted(maps.Keys(r.sources)), r.isMain)
	for _, name := range append([]string{sourceKey(r.File)}, includes...) {
		data.Files = append(data.Files, pageFile{name, r.sources[name]})
		p.offsets[name] = count
		count += len(r.sources[name])
	}
	data.Stages = p.listStages(r.stages)
	for _, kernel := range r.Kernels {
		data.Kernels = append(data.Kernels, p.kernel(kernel))
	}
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	scriptHash := sha256.Sum256([]byte(pageScript))
	return page.Execute(out, map[string]any{
		"Report": r, "Data": data, "Style": template.CSS(pageStyle), "Script": template.JS(pageScript),
		"ScriptHash": base64.StdEncoding.EncodeToString(scriptHash[:]),
	})
}

func (p pager) number(at program.Place) int {
	if key := sourceKey(at.File); at.Line >= 1 && at.Line <= len(p.sources[key]) {
		return p.offsets[key] + at.Line
	}
	return 0
}

func (p pager) kernel(kernel Kernel) pageKernel {
	// A kernel's input is the last of the stages that all share.
	shown := pageKernel{Name: kernel.Name, Heading: kernel.heading(), Notes: []pageNote{}, Stages: p.listStages(kernel.stages)[1:]}
	note := func(at program.Place, text, class string) {
		if added := (pageNote{p.number(at), at.Column, text, class}); !slices.Contains(shown.Notes, added) {
			shown.Notes = append(shown.Notes, added)
		}
	}
	if len(kernel.Costliest) > 0 {
		costs := pageFact{Text: costsHeading, Details: p.costLines(kernel)}
		for _, line := range kernel.Costliest {
			costs.Lines = append(costs.Lines, p.number(line.Place))
		}
		shown.Facts = append(shown.Facts, costs)
	}
	if kernel.Launch != nil {
		shown.Facts = append(shown.Facts, pageFact{Text: kernel.Launch.heading(), Details: kernel.launchLines()})
	}
	for _, block := range kernel.Blocks {
		shown.Facts = append(shown.Facts, pageFact{Text: p.blockHeading(block), Details: captureLines(block)})
		note(block.Place, "block "+block.Name, "structure")
	}
	for _, body := range kernel.Bodies {
		shown.Facts = append(shown.Facts, pageFact{Text: bodyHeading(body), Details: p.regionLines(body)})
		for _, region := range body.Regions {
			if region.Line > 0 {
				note(region.Place, region.After, "structure")
			}
		}
		for _, remark := range body.Notes {
			if remark.Kind.IsCostly() {
				note(remark.Place, remark.Text, "costly")
			} else {
				note(remark.Place, remark.Text, "cheap")
			}
		}
	}
	return shown
}

func (p pager) listStages(stages []program.Stage) []pageStage {
	var listed []pageStage
	var before string
	for _, stage := range stages {
		var code strings.Builder
		var from []int
		numbers := map[program.Place]int{}
		for _, line := range listing(stage) {
			if _, known := numbers[line.from]; !known {
				numbers[line.from] = p.number(line.from)
			}
			code.WriteString(line.text + "\n")
			from = append(from, numbers[line.from])
		}
		if code.String() == before {
			listed = append(listed, pageStage{Pass: stage.Pass, Part: stage.Part})
			continue
		}
		before = code.String()
		listed = append(listed, pageStage{stage.Pass, stage.Part, before, from})
	}
	return listed
}
