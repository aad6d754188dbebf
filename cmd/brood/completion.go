package main

import (
	"embed"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// The scripts ask `brood __complete WORD...` for the last word's completions. With none, they offer files.
//
//go:embed completion
var completionScripts embed.FS

const completeWord = "__complete"

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// Help is the long description that kong shows.
func (*completionCommand) Help() string {
	return `Brood's packages and 'make install' put these scripts where shells find them. Otherwise:

	source <(brood completion bash)
	source <(brood completion zsh)
	brood completion fish | source`
}

// Run prints the script.
func (c *completionCommand) Run() error {
	script, err := completionScripts.ReadFile("completion/brood." + c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

// complete lists what the last word may become.
func complete(root *kong.Node, words []string) []string {
	if len(words) == 0 || slices.Contains(words[:len(words)-1], "--") {
		return nil
	}
	before, last := words[:len(words)-1], words[len(words)-1]
	return slices.DeleteFunc(candidates(root, before, last), func(word string) bool {
		return word == "" || !strings.HasPrefix(word, last)
	})
}

func candidates(root *kong.Node, before []string, last string) (words []string) {
	node := root
	if len(before) > 0 {
		if node = commandNamed(root, before[0]); node == nil {
			return nil
		}
		if flag := flagNamed(node, before[len(before)-1]); flag != nil && !flag.IsBool() {
			return flag.EnumSlice()
		}
	}
	if strings.HasPrefix(last, "-") {
		for _, flag := range node.Flags {
			words = append(words, "--"+flag.Name)
		}
		if node != root {
			words = append(words, "--help")
		}
		return words
	}
	for _, command := range node.Children {
		words = append(words, command.Name)
	}
	if len(before) == 1 && len(node.Positional) > 0 {
		words = node.Positional[0].EnumSlice()
	}
	return words
}
