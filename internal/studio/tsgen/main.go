// Tsgen writes the page's TypeScript types for the studio's two sockets, from the Go types of their messages.
// `go generate ./...` runs it, and its test fails while a committed file is stale.
//
// It starts at a socket's messages and declares every type that they reach, as encoding/json would write it.
// A struct becomes an interface, and a string type with constants the union of those.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/packages"
)

//go:generate go run .

// root is the module's folder, as seen from this one.
const root = "../../.."

// socket is one file to write.
type socket struct {
	source, output string   // a package's folder, and a file, below root
	messages       []string // the types that are sent whole
	// names has the page's names for types whose own would clash, with each other or with the DOM's.
	names map[string]string
	// converted says that the page reads messages through fromGo, which lowers the first letter of each key and drops nulls.
	converted bool
}

func sockets() []socket {
	return []socket{
		{
			source: "internal/studio", output: "studio/web/src/store/messages.ts", messages: []string{"request", "reply", "news"},
			names: map[string]string{"studio.File": "DiskFile"},
		},
		{
			source: "internal/studio/debug", output: "studio/web/src/debug/messages.ts", messages: []string{"request", "news"},
			names:     map[string]string{"trace.State": "StateReading", "debug.file": "RunningFile", "debug.event": "EventShape", "debug.place": "Position"},
			converted: true,
		},
	}
}

func main() {
	for _, s := range sockets() {
		text, err := s.generate()
		if err == nil {
			err = os.WriteFile(filepath.Join(root, s.output), []byte(text), 0o666)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "tsgen:", err)
			os.Exit(1)
		}
	}
}

func (s socket) generate() (string, error) {
	// The messages are unexported, so their package is read from its source.
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes | packages.NeedSyntax, Dir: root}, "./"+s.source)
	if err != nil {
		return "", err
	}
	if packages.PrintErrors(loaded) > 0 {
		return "", fmt.Errorf("%s does not build", s.source)
	}
	return s.declare(loaded[0].Types)
}
