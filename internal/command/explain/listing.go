package explain

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"brood/internal/contract/program"
)

// codeLine is a line of IR or assembly, and the source line from which it comes, if that is known.
type codeLine struct {
	text string
	from program.Place
}

// listing leaves out a stage's debug information, and tells instead where each line comes from.
func listing(stage program.Stage) []codeLine {
	lines := splitLines(stage.Text)
	if stage.Pass == program.AssemblyStage {
		return assemblyListing(lines)
	}
	return irListing(lines)
}

var (
	metadataNode = regexp.MustCompile(`^(![\w.]+) = (.*)`)
	debugTag     = regexp.MustCompile(`,? !dbg (!\d+)`)
	lineField    = regexp.MustCompile(`\bline: (\d+)`)
	scopeField   = regexp.MustCompile(`\bscope: (!\d+)`)
	fileField    = regexp.MustCompile(`\bfile: (!\d+)`)
	nameField    = regexp.MustCompile(`\bfilename: "([^"]*)"`)
	irEscape     = regexp.MustCompile(`\\(\\|[0-9A-F]{2})`)
)

func field(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func irListing(lines []string) []codeLine {
	nodes := map[string]string{}
	var code []codeLine
	for _, line := range lines {
		if node := metadataNode.FindStringSubmatch(line); node != nil {
			nodes[node[1]] = node[2]
		} else {
			code = append(code, codeLine{text: line})
		}
	}
	places := map[string]program.Place{}
	for i, line := range code {
		tag := debugTag.FindStringSubmatch(line.text)
		if tag == nil {
			continue
		}
		if _, known := places[tag[1]]; !known {
			places[tag[1]] = placeOfNode(nodes, tag[1])
		}
		code[i] = codeLine{strings.Replace(line.text, tag[0], "", 1), places[tag[1]]}
	}
	return code
}

// placeOfNode follows a location to its scope, and that to its file.
func placeOfNode(nodes map[string]string, id string) program.Place {
	line, _ := strconv.Atoi(field(lineField, nodes[id])) // 0 if it has none
	file := nodes[field(fileField, nodes[field(scopeField, nodes[id])])]
	name := irEscape.ReplaceAllStringFunc(field(nameField, file), func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 16, 8); err == nil {
			return string([]byte{byte(code)})
		}
		return `\`
	})
	return program.Place{File: name, Line: line}
}

var (
	fileDirective     = regexp.MustCompile(`^\s*\.file\s+(\d+)(?: ("(?:[^"\\]|\\.)*"))? ("(?:[^"\\]|\\.)*")`)
	locationDirective = regexp.MustCompile(`^\s*\.loc\s+(\d+) (\d+)`)
	sectionDirective  = regexp.MustCompile(`^\s*\.(section|text|data|bss)\b`)
	debugOnly         = regexp.MustCompile(`^(\s*\.cfi_|\.Ltmp\d+:|\.Lfunc_)`)
	instructionLine   = regexp.MustCompile(`^\s+[a-z{]`)
)

func assemblyListing(lines []string) []codeLine {
	files := map[string]string{}
	var code []codeLine
	var from program.Place
	inDebugSection := false
	for _, line := range lines {
		if sectionDirective.MatchString(line) {
			inDebugSection = strings.Contains(line, ".debug_")
		}
		if file := fileDirective.FindStringSubmatch(line); file != nil {
			folder, _ := strconv.Unquote(file[2]) // empty if there is none
			name, _ := strconv.Unquote(file[3])
			files[file[1]] = filepath.Join(folder, name)
			continue
		}
		switch location := locationDirective.FindStringSubmatch(line); {
		case location != nil:
			from.File = files[location[1]]
			from.Line, _ = strconv.Atoi(location[2]) // it matched as digits
		case strings.HasPrefix(line, ".Lfunc_end"):
			from = program.Place{}
		case inDebugSection || debugOnly.MatchString(line):
		case instructionLine.MatchString(line):
			code = append(code, codeLine{line, from})
		default:
			code = append(code, codeLine{text: line})
		}
	}
	return code
}
