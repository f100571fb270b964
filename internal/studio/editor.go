package studio

// The editing socket. Its other end is web/src/store/connection.ts. After changing a message, run `go generate ./...`.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// request is what the page sends. One of Check, Save and Move is set.
type request struct {
	ID    int           `json:"id"`
	Check *checkRequest `json:"check"`
	Save  *saveRequest  `json:"save"`
	Move  *moveRequest  `json:"move"`
}

func (r request) asksOneThing() bool {
	if r.Check != nil {
		return r.Save == nil && r.Move == nil
	}
	return (r.Save != nil) != (r.Move != nil)
}

type checkRequest struct {
	Path    string            `json:"path"`
	Unsaved map[string]string `json:"unsaved"`
	Speed   bool              `json:"speed,omitempty"` // asks for the slow rows too
}

type saveRequest struct {
	Path    string `json:"path"`
	Text    string `json:"text"`
	Version string `json:"version"` // the one that was edited; empty for a new file
}

type moveRequest struct {
	Path string `json:"path"`
	To   string `json:"to"`
}

// reply answers the request of that ID.
type reply struct {
	ID       int       `json:"id"`
	Error    string    `json:"error,omitempty"`
	Problems []problem `json:"problems,omitempty"`
	Slow     []slowRow `json:"slow,omitempty"`
	Version  string    `json:"version,omitempty"`
}

// news is what the server sends unasked: first the whole folder, then its changes.
type news struct {
	Folder   string          `json:"folder,omitempty"`
	Manifest json.RawMessage `json:"manifest,omitempty"`
	Files    []File          `json:"files"`
	Removed  []string        `json:"removed"`
}

func (s *Server) serveEditor(ctx context.Context, socket *websocket.Conn) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	requests := Messages(ctx, stop, socket)

	// One goroutine writes, so a page hears of its own save before it hears of the change.
	told := map[string]string{}
	files, changed := s.Folder.Files()
	first := newsOf(files, told)
	first.Folder, first.Manifest = s.Folder.Name(), s.Nodes.Manifest()
	for err := wsjson.Write(ctx, socket, first); err == nil; {
		select {
		case message := <-requests:
			err = wsjson.Write(ctx, socket, s.answer(message))
		case <-changed:
			files, changed = s.Folder.Files()
			err = wsjson.Write(ctx, socket, newsOf(files, told))
		case <-ctx.Done():
			return
		}
	}
}

// newsOf compares the files with the versions that a page was told of, and brings those up to date.
func newsOf(files map[string]File, told map[string]string) news {
	n := news{Files: []File{}, Removed: []string{}}
	for path, file := range files {
		if state := file.Version + file.ReadOnly; told[path] != state {
			told[path], n.Files = state, append(n.Files, file)
		}
	}
	for path := range told {
		if _, there := files[path]; !there {
			delete(told, path)
			n.Removed = append(n.Removed, path)
		}
	}
	return n
}

func (s *Server) answer(message []byte) (r reply) {
	var asked request
	err := json.Unmarshal(message, &asked)
	switch r.ID = asked.ID; {
	case err != nil:
		err = fmt.Errorf("the message cannot be read: %w", err)
	case !asked.asksOneThing():
		err = errors.New("a message has one of check, save and move")
	case asked.Check != nil:
		var tree checked
		tree, err = s.check(asked.Check.Path, asked.Check.Unsaved)
		if r.Problems = tree.problems; tree.unit != nil && asked.Check.Speed {
			r.Slow = slowRows(tree.unit)
		}
	case asked.Save != nil:
		r.Version, err = s.Folder.Save(asked.Save.Path, asked.Save.Text, asked.Save.Version)
	default:
		err = s.Folder.move(asked.Move.Path, asked.Move.To)
	}
	if err != nil {
		r.Error = err.Error()
	}
	return r
}
