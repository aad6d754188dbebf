package test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// setUp runs the set-up script on a pretended Debian that lacks a package, where apt-get and sudo only
// say how they were called. The archive offers the given version of every package.
func setUp(t *testing.T, action, lacked, candidate string) (string, error) {
	t.Helper()
	tools := t.TempDir()
	for name, body := range map[string]string{
		"dpkg-query": `[ "$4" = ` + lacked + ` ] || echo installed`,
		"apt-cache":  `echo "  Candidate: ` + candidate + `"`,
		"apt-get":    `echo "ran apt-get $*"`,
		"sudo":       `"$@"`,
		"ptxas":      "", // so that none is fetched
	} {
		if err := os.WriteFile(filepath.Join(tools, name), []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	command := exec.Command("../scripts/setup.sh", action, "test")
	command.Env = append(os.Environ(), "PATH="+tools+":"+os.Getenv("PATH"))
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestSetUpSaysWhatItWillInstallFirst(t *testing.T) {
	output, err := setUp(t, "install", "clinfo", "3.0")
	want := "Installing with apt-get: clinfo\nran apt-get update -qq\nran apt-get install -y -qq --no-install-recommends --no-remove clinfo\n"
	if err != nil || output != want {
		t.Errorf("got %q (%v), want %q", output, err, want)
	}
}

func TestSetUpNamesWhatItDoesNotInstall(t *testing.T) {
	for _, c := range []struct{ action, lacked, candidate, want string }{
		{"check", "clinfo", "3.0", "missing: clinfo"},
		{"install", "clinfo", "(none)", "lacks: clinfo"},
		{"install", "libclc-22", "(none)", "llvm.sh | sudo bash -s 22"},
	} {
		output, err := setUp(t, c.action, c.lacked, c.candidate)
		if err == nil || !strings.Contains(output, c.want) || strings.Contains(output, "ran apt-get install") {
			t.Errorf("%s gives %q (%v), want a failure with %q", c.action, output, err, c.want)
		}
	}
}
