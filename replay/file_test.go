package replay_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	"github.com/statetree-go/statetree/internal/private"
	"github.com/statetree-go/statetree/internal/save"
	kit "github.com/statetree-go/statetree/internal/testkit"
	"github.com/statetree-go/statetree/replay"
)

type rawMap = map[string]cbor.RawMessage

func bodyOf(data []byte) (body cbor.RawMessage) {
	kit.Must(0, save.NewCodec().Open(save.OfRecording, data, &body))
	return body
}

// tampered has the first agent's vars.mood set by a frame's inputs, and a checksum that hides it.
func tampered(data []byte, frame, mood int) []byte {
	codec := save.NewCodec()
	var body rawMap
	var frames, agents []rawMap
	kit.Must(0, errors.Join(codec.Unmarshal(bodyOf(data), &body), codec.Unmarshal(body["frames"], &frames), codec.Unmarshal(frames[frame]["agents"], &agents)))
	agents[0]["in"] = kit.Must(codec.Marshal(doc{"state": doc{"vars": doc{"mood": []int{mood}}}}))
	frames[frame]["agents"] = kit.Must(codec.Marshal(agents))
	body["frames"] = kit.Must(codec.Marshal(frames))
	return kit.Must(codec.Seal(save.OfRecording, body))
}

func TestATamperedInputIsReportedAtItsUpdate(t *testing.T) {
	data, dice := recordLone(), rand.New(rand.NewPCG(1, 2))
	for frame := 1; frame <= gameUpdates+1; frame++ {
		err := open(tampered(data, frame, 2+dice.IntN(700))).Run(gameNodes(), replay.Given(newDesk()))
		kit.Equal(t, divergence(t, err).Frame, frame)
	}
}

// withSlots claims that a world's first population began with so many places for agents.
func withSlots(data []byte, slots int) []byte {
	codec := save.NewCodec()
	var body rawMap
	var frames []rawMap
	var clock private.Clock
	kit.Must(0, errors.Join(codec.Unmarshal(bodyOf(data), &body), codec.Unmarshal(body["frames"], &frames), codec.Unmarshal(frames[0]["after"], &clock)))
	clock.Populations[0].Slots = slots
	frames[0]["after"] = kit.Must(codec.Marshal(clock))
	body["frames"] = kit.Must(codec.Marshal(frames))
	return kit.Must(codec.Seal(save.OfRecording, body))
}

func TestASmallFileCannotAskForAVastWorld(t *testing.T) {
	text := "vars:\n"
	for i := range 200 {
		text += fmt.Sprintf("  v%d: 0\n", i)
	}
	world := crowd.NewWorld(crowd.Options{})
	kit.Must(kit.Must(world.AddPopulation(crowd.Config{Tree: kit.Load(statetree.NewRegistry(), text)})).Spawn())
	data := kit.Must(kit.Must(replay.RecordWorld(world)).Save())
	kit.OK(t, open(withSlots(data, 5000)).Run(nil))
	kit.Fails(t, open(withSlots(data, 1<<21)).Run(nil), "1024 MiB of their own data")
}

func TestADamagedFileIsRefused(t *testing.T) {
	data := recordWorld()
	for at := 0; at < len(data); at += 97 {
		flipped := append([]byte{}, data...)
		flipped[at] ^= 0x10
		for _, damaged := range [][]byte{data[:at], flipped} {
			if _, err := replay.Open(damaged); !errors.Is(err, statetree.ErrDamaged) {
				t.Fatalf("damage at %d gave %v", at, err)
			}
		}
	}
}
