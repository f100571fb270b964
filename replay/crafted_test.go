package replay_test

// Small files that ask for much.

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/save"
	kit "github.com/statetree-go/statetree/internal/testkit"
	"github.com/statetree-go/statetree/replay"
)

type doc = map[string]any

// crafted is the beginning of a lone instance, followed by an update for each input. Edit may change its body.
func crafted(inputs []any, edit func(body doc)) []byte {
	instance, codec := kit.Must(kit.Load(nil, "states: {A: }").New()), save.NewCodec()
	kit.Must(0, instance.Start())
	var body struct {
		Manifest string      `cbor:"manifest"`
		Programs map[int]any `cbor:"programs"`
		Frames   []any       `cbor:"frames"`
	}
	kit.Must(0, codec.Open(save.OfRecording, kit.Must(kit.Must(replay.Record(instance)).Save()), &body))
	for _, input := range inputs {
		body.Frames = append(body.Frames, doc{"kind": "update", "agents": []any{doc{"in": input}}})
	}
	whole := doc{"manifest": body.Manifest, "programs": body.Programs, "frames": body.Frames}
	if edit != nil {
		edit(whole)
	}
	return kit.Must(codec.Seal(save.OfRecording, sealed(whole)))
}

// sealed keeps the codec from refusing to write what it would not read.
func sealed(body doc) cbor.RawMessage { return kit.Must(cbor.Marshal(body)) }

func repeated(v any, n int) []any { return slices.Repeat([]any{v}, n) }

func setData(v any) doc { return doc{"data": []any{doc{"x": v}}} }

func firstSetup(body doc) doc {
	frames, _ := body["frames"].([]any)
	first, _ := frames[0].(doc)
	setup, _ := first["setup"].(doc)
	return setup
}

func nested(depth int, v any) any {
	for range depth {
		v = doc{"a": v}
	}
	return v
}

func withTrees(trees []any) func(doc) {
	return func(body doc) { body["programs"] = map[int]any{1: doc{"trees": trees}} }
}

func treeOf(text string) doc {
	return doc{"files": []any{doc{"path": "a.tree.yaml", "shown": "a.tree.yaml", "text": text}}}
}

// doubling is a short tree of some 2,000 states.
func doubling() (text string) {
	text = "states: {A: {link: t9}}\nsubtrees:\n  t0: {states: {A: }}\n"
	for n := 1; n <= 9; n++ {
		text += fmt.Sprintf("  t%d: {states: {A: {link: t%d}, B: {link: t%d}}}\n", n, n-1, n-1)
	}
	return text
}

func craftedFiles() map[string][]byte {
	var growing []any
	for n := range 13 {
		growing = append(growing, doc{fmt.Sprint("k", n): []any{repeated(nested(99, 0), 1000)}})
	}
	zeros, ones, long := repeated(0, 100_000), repeated(1, 100_000), strings.Repeat("k", 1<<20)
	include := func(body doc) { firstSetup(body)["included"] = repeated("x", 100_000) }
	return map[string][]byte{
		"empty frames":                  crafted(nil, func(body doc) { body["frames"] = repeated(nil, 4<<20) }),
		"empty entries":                 crafted(nil, func(body doc) { body["frames"] = []any{doc{"agents": repeated(nil, 4<<20)}} }),
		"empty records":                 crafted(nil, func(body doc) { body["frames"] = []any{doc{"agents": []any{doc{"trace": repeated(nil, 4<<20)}}}} }),
		"small patches to a long list":  crafted(append([]any{setData(repeated(0, 1<<20))}, repeated(doc{"data": doc{"x": doc{"0": []any{1}}}}, 30_000)...), nil),
		"patches that add up":           crafted(growing, nil),
		"many changes under a long key": crafted([]any{setData(doc{long: zeros}), setData(doc{long: ones})}, nil),
		"a long text deep down":         crafted([]any{setData(nested(4000, long))}, include),
		"many large trees":              crafted(nil, withTrees(repeated(treeOf(doubling()), 2000))),
	}
}

func TestASmallFileCostsLittleToOpenAndRead(t *testing.T) {
	for name, data := range craftedFiles() {
		var r *replay.Recording
		var err error
		within := func(what string, work func()) {
			if used := kit.Allocated(work); used > 256<<20 {
				t.Errorf("%s: %s a file of %d KiB took %d MiB", name, what, len(data)>>10, used>>20)
			}
		}
		if within("opening", func() { r, err = replay.Open(data) }); err != nil {
			kit.Equal(t, errors.Is(err, statetree.ErrDamaged), true)
			continue
		}
		last := len(r.Frames()) - 1
		within("reading", func() { _, err = r.Read(last, 0) })
		kit.Equal(t, errors.Is(err, statetree.ErrDamaged), name == "patches that add up" || name == "many large trees")
		within("listing the data of", func() { _, err = r.Data(last, 0) })
		within("listing the inputs of", func() { _, err = r.Inputs(last, 0) })
	}
}

func TestWhatCouldNotBeReadIsNotRecorded(t *testing.T) {
	instance, grid := kit.Must(kit.Load(nil, "vars: {route: list of int}").New()), make([]int64, 1_000_001)
	kit.Fails(t, kit.ErrorOf(replay.Record(instance, replay.Include("grid", &grid))), "cannot record grid", "more than 1000000 values")
	kit.OK(t, statetree.Set(instance, "route", grid))
	kit.Fails(t, kit.ErrorOf(replay.Record(instance)), "more than 1000000 values")
}

// Reading goes on from checkpoints, which must not share what later patches change.
func TestFramesReadTheSameInAnyOrder(t *testing.T) {
	const updates = 300
	instance, tallies := kit.Must(kit.Load(nil, "states: {A: }").New()), [2][3]int{}
	kit.OK(t, instance.Start())
	recorder, want := kit.Must(replay.Record(instance, replay.Include("tallies", &tallies))), []string{fmt.Sprint(tallies)}
	for n := range updates {
		tallies[n%2][n%3]++
		instance.Update(kit.Frame)
		want = append(want, fmt.Sprint(tallies))
	}
	r := open(kit.Must(recorder.Save()))
	for _, frame := range rand.New(rand.NewPCG(1, 2)).Perm(updates + 1) {
		kit.Equal(t, strings.ReplaceAll(kit.Must(r.Data(frame, 0))[0].Text, ",", ""), want[frame])
	}
}
