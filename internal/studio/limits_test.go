package studio

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/coder/websocket"

	kit "github.com/statetree-go/statetree/internal/testkit"
)

// cheaply fails the test if work allocates more than 256 MB in all.
func cheaply(t *testing.T, work func()) {
	t.Helper()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	used := (after.TotalAlloc - before.TotalAlloc) / 1e6
	if t.Logf("it allocates %d MB", used); used > 256 {
		t.Fail()
	}
}

func TestAMessagePastTheLimitEndsItsSocket(t *testing.T) {
	s, _ := serve(t, nil)
	socket := dial(t, s)
	socket.SetReadLimit(-1)
	_, _, err := socket.Read(t.Context())
	kit.OK(t, err)
	message := bytes.Repeat([]byte(" "), maxMessage+1)
	cheaply(t, func() {
		kit.OK(t, socket.Write(t.Context(), websocket.MessageText, message))
		_, _, err = socket.Read(t.Context())
	})
	kit.Equal(t, websocket.CloseStatus(err), websocket.StatusMessageTooBig)
}

func TestATextPastTheLimitIsNeitherSavedNorCompiled(t *testing.T) {
	s, dir := serve(t, map[string]string{"a.tree.yaml": "states:\r\n"})
	text := strings.Repeat("#\n", maxFile/2+1)
	cheaply(t, func() {
		kit.Fails(t, kit.ErrorOf(s.Folder.Save("a.tree.yaml", text, fileOf(s, "a.tree.yaml").Version)), "larger than 16 MiB")
		problems := kit.Must(s.check("a.tree.yaml", map[string]string{"a.tree.yaml": text})).problems
		if len(problems) != 1 || problems[0].Code != "too-large" {
			t.Errorf("the problems are %v", problems)
		}
	})
	kit.Equal(t, read(dir, "a.tree.yaml"), "states:\r\n")
}

func TestAFilePastTheLimitIsListedAndNotRead(t *testing.T) {
	s, dir := serve(t, map[string]string{"a.tree.yaml": idle})
	kit.OK(t, os.Truncate(filepath.Join(dir, "a.tree.yaml"), maxFile+1))
	cheaply(t, func() { kit.OK(t, s.Folder.scan()) })
	if file := fileOf(s, "a.tree.yaml"); file.Text != "" || file.ReadOnly != errTooLarge.Error() {
		t.Errorf("it has %d bytes, and is locked by %q", len(file.Text), file.ReadOnly)
	}
}
