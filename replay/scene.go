package replay

// An instance or a world in one shape. The invariant of the raw pointers here:
// a source's are to values of its type.

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"unsafe"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/internal/capture"
	"github.com/statetree-go/statetree/internal/compile"
	"github.com/statetree-go/statetree/internal/form"
	"github.com/statetree-go/statetree/internal/pool"
	"github.com/statetree-go/statetree/internal/stage"
	"github.com/statetree-go/statetree/internal/value"
	"github.com/statetree-go/statetree/internal/vm"
)

// subject is what is recorded or replayed: one of the two.
type subject struct {
	lone  *vm.Agent
	world stage.World
}

// scene is a subject as it stands between two moves.
type scene struct {
	subject
	setup   setup // without its programs
	casts   []stage.Population
	own     [][]source // by cast, those of which each agent has one
	shared  []source   // they are the data of the agent 0
	clock   *stage.Clock
	sharing map[sharedPlace]string
}

// checkRoom refuses a world that would be too large for a recording by this clock. A lone instance has none.
func (sc *scene) checkRoom(clock *stage.Clock) error {
	var slots, room int64
	for n := 0; clock != nil && n < len(sc.casts); n++ {
		own := int64(max(clock.Populations[n].Slots, 0))
		chunks := (own + pool.ChunkSize - 1) / pool.ChunkSize
		slots, room = slots+own, room+chunks*pool.ChunkSize*int64(sc.casts[n].Pool.Program().BlockSize)
	}
	if slots > maxSlots || room > maxRoom {
		return fmt.Errorf("a recording holds at most %d agents, with %d MiB of their own data", maxSlots, maxRoom>>20)
	}
	return nil
}

type sharedPlace struct {
	of reflect.Type
	at unsafe.Pointer
}

// source is where the values of a datum lie.
type source struct {
	datum
	of   reflect.Type
	at   unsafe.Pointer // if it is shared
	each pool.Source
	form *form.Form
}

func (s *source) find(agent statetree.Entity) unsafe.Pointer {
	if s.each.At != nil {
		return s.each.At(value.Entity(agent))
	}
	if s.each.Chunk == nil {
		return s.at
	}
	slot := pool.SlotOf(value.Entity(agent))
	if first, count := s.each.Chunk(slot / pool.ChunkSize); slot%pool.ChunkSize < count {
		return unsafe.Add(first, uintptr(slot%pool.ChunkSize)*s.each.Stride)
	}
	return nil
}

func (s subject) survey(o *options) (*scene, error) {
	sc := &scene{subject: s, sharing: map[sharedPlace]string{}}
	if s.lone != nil {
		sc.casts = []stage.Population{loneCast(s.lone)}
		sc.setup.Client, sc.setup.Self = s.lone.IsClient(), statetree.Entity(s.lone.Self())
	} else {
		options := s.world.Options()
		sc.casts, sc.clock = s.world.Populations(), new(s.world.Clock())
		sc.setup.Client, sc.setup.StartBudget = options.Client, options.StartBudget
	}
	for _, included := range o.included {
		if included.at == nil || slices.Contains(sc.setup.Included, included.Key) {
			return nil, fmt.Errorf("%q is included twice, or is nil", included.Key)
		}
		sc.shared, sc.setup.Included = append(sc.shared, included), append(sc.setup.Included, included.Key)
	}
	for _, p := range sc.casts {
		sc.addCast(p, o)
	}
	return sc, nil
}

func loneCast(a *vm.Agent) stage.Population {
	p := stage.Population{Unit: compile.UnitOf(a.Program()), Runs: true}
	for i, space := range a.Program().Spaces {
		if at := a.SpaceAt(uint8(i + 1)); at != nil && !space.Boxed {
			p.Data = append(p.Data, stage.Datum{Name: space.Name, Type: space.Type, Shared: true, Source: fixedAt(at)})
		}
	}
	return p
}

func fixedAt(at unsafe.Pointer) pool.Source {
	return pool.Source{Chunk: func(int) (unsafe.Pointer, int) { return at, 1 }}
}

func (sc *scene) addCast(p stage.Population, o *options) {
	c, own := cast{Idle: !p.Runs, Driven: p.Driven}, []source(nil)
	for _, d := range p.Data {
		s := source{of: d.Type, datum: datum{Name: d.Name, Type: d.Type.String(), Shared: d.Shared, Announced: d.Signals, Given: o.given[d.Type] != nil}}
		spaces := p.Unit.Program().Spaces
		if at := slices.IndexFunc(spaces, func(space vm.Space) bool { return space.Takes(d.Name, d.Type) }); at >= 0 {
			s.Space = spaces[at].Name
		}
		switch label := cmp.Or(s.Space, d.Name, s.Type); {
		case s.Given:
			s.Key = label
		case d.Shared:
			s.at, _ = d.Chunk(0)
			place := sharedPlace{d.Type, s.at}
			if s.Key = sc.sharing[place]; s.Key == "" {
				s.Key = freeKey(label, sc.shared)
				sc.sharing[place], sc.shared = s.Key, append(sc.shared, s)
			}
		default:
			s.Key, s.each = freeKey(label, own), d.Source
			own = append(own, s)
		}
		c.Data = append(c.Data, s.datum)
	}
	sc.setup.Casts, sc.own = append(sc.setup.Casts, c), append(sc.own, own)
}

func freeKey(label string, taken []source) string {
	key := label
	for n := 2; slices.ContainsFunc(taken, func(s source) bool { return s.Key == key }); n++ {
		key = label + "/" + strconv.Itoa(n)
	}
	return key
}

// each visits the agents by population and index. The agent 0 of a world is nil, and has only data.
func (sc *scene) each(visit func(id statetree.Entity, a *vm.Agent, data []source)) {
	visit(0, sc.lone, sc.shared)
	for n := 0; sc.world != nil && n < len(sc.casts); n++ {
		sc.casts[n].Cursor.Inspect(func(a *vm.Agent) { visit(statetree.Entity(a.Self()), a, sc.own[n]) })
	}
}

// setTap is for an agent that each has given.
func (sc *scene) setTap(id statetree.Entity, tap *capture.Log) {
	if sc.lone != nil {
		sc.lone.SetRecorder(tap)
	} else {
		sc.casts[castOf(id)].Pool.SetRecorder(pool.SlotOf(value.Entity(id)), tap)
	}
}
