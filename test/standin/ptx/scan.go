package ptx

import (
	"fmt"
	"strings"
)

// scanner splits text into words, strings and single marks. A word includes its dots.
type scanner struct {
	rest  string
	token string // empty at the end
	line  int
}

// syntaxError unwinds the parser.
type syntaxError struct{ error }

func (s *scanner) fail(format string, arguments ...any) {
	panic(syntaxError{fmt.Errorf("line %d: %s", s.line, fmt.Sprintf(format, arguments...))})
}

func inWord(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c == '%' || c == '.'
}

func (s *scanner) skipBlanks() {
	for s.rest != "" {
		skipped := 1
		switch {
		case s.rest[0] <= ' ':
		case strings.HasPrefix(s.rest, "//"):
			skipped = s.through("\n")
		case strings.HasPrefix(s.rest, "/*"):
			skipped = s.through("*/")
		default:
			return
		}
		s.line += strings.Count(s.rest[:skipped], "\n")
		s.rest = s.rest[skipped:]
	}
}

// through is the length of the text up to and with the next end mark after its first byte.
func (s *scanner) through(end string) int {
	if i := strings.Index(s.rest[1:], end); i >= 0 {
		return 1 + i + len(end)
	}
	return len(s.rest)
}

// next returns the current token and moves on.
func (s *scanner) next() string {
	current := s.token
	s.skipBlanks()
	length := 0
	for length < len(s.rest) && inWord(s.rest[length]) {
		length++
		if strings.HasPrefix(s.rest[length:], "::") {
			length += 2
		}
	}
	if strings.HasPrefix(s.rest, `"`) {
		length = s.through(`"`)
	}
	length = min(max(length, 1), len(s.rest))
	s.token, s.rest = s.rest[:length], s.rest[length:]
	return current
}

func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.fail("expected %q, found %q", token, s.token)
	}
}

func (s *scanner) word() string {
	if s.token == "" || !inWord(s.token[0]) {
		s.fail("expected a name, found %q", s.token)
	}
	return s.next()
}

func (s *scanner) skipLine() {
	for line := s.line; s.line == line && s.token != ""; {
		s.next()
	}
}

func (s *scanner) skipPast(token string) {
	for s.token != "" && s.next() != token {
		continue
	}
}
