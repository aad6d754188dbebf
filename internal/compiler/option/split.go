package option

import (
	"fmt"
	"strings"
)

// split cuts text at white space outside quotes, which it drops. A backslash keeps the double quote
// or space after it. This is not a shell's rule, because apostrophes, # and other backslashes
// belong to macro definitions and paths: a single quote opens only at the start of a word or path.
func split(text string) ([]string, error) {
	var words []string
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], `\"`), quote == 0 && strings.HasPrefix(text[i:], `\ `):
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' && (!inWord || string(word) == "-I")):
			quote, inWord = c, true
		case quote != 0 || !strings.ContainsRune(" \t\r\n\v\f", rune(c)):
			word, inWord = append(word, c), true
		case inWord:
			words, word, inWord = append(words, string(word)), nil, false
		}
	}
	if quote != 0 {
		return nil, fmt.Errorf("the options have an opening quote (%c) but no closing one", quote)
	}
	if inWord {
		words = append(words, string(word))
	}
	return words, nil
}
