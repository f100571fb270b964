package debug

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/statetree-go/statetree"
	"github.com/statetree-go/statetree/crowd"
	"github.com/statetree-go/statetree/internal/studio"
	"github.com/statetree-go/statetree/internal/vm"
)

// maxMail bounds the requests that wait for a game which has stopped calling Frame.
const maxMail = 256

var errNoAnswer = errors.New("the game is not answering")

// Game is the agents of one game loop, and the pages that look at them.
type Game struct {
	reloader *reloader

	frames atomic.Uint64 // so that others can tell whether Frame is being called
	posted atomic.Bool

	mu       sync.Mutex // held only to hand something over
	mail     []func()
	listings map[string]listing
	note     reloadNote

	// The rest belongs to the goroutine that calls Frame.
	targets  map[string]*target
	viewers  []*viewer
	builds   builds
	followed *following // nil while no page looks

	pace
	// holder is the page that last paused the game or changed its speed.
	holder *viewer
}

func newGame(folder *studio.Folder) *Game {
	g := &Game{listings: map[string]listing{}, targets: map[string]*target{}, pace: pace{speed: 1}, builds: builds{folder: folder}}
	g.reloader = newReloader(g, folder)
	return g
}

// Attach offers a lone instance under a name, in the place of whatever had it.
func (g *Game) Attach(name string, instance *statetree.Instance) {
	if (*vm.Wrapper)(instance).Agent().InCrowd() {
		panic("studio: an agent of a crowd is only lent, and cannot be attached: attach its world")
	}
	g.attach(&target{name: name, instance: instance})
}

// AttachWorld is Attach for a crowd.
func (g *Game) AttachWorld(name string, world *crowd.World) {
	g.attach(&target{name: name, world: world})
}

func (g *Game) attach(t *target) {
	if old := g.targets[t.name]; old != nil && old.instance == t.instance && old.world == t.world {
		return
	}
	g.Detach(t.name)
	g.targets[t.name] = t
	g.list(t)
	g.reloader.waiting = 0
	if f := g.followed; f != nil && f.target.name == t.name {
		g.followed, g.hit = follow(t, 0, &g.builds), nil
		g.changed()
	}
}

func (g *Game) list(t *target) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.listings[t.name] = t.listing()
}

// Detach forgets what has a name. Its history stays in the pages that follow it.
func (g *Game) Detach(name string) {
	t := g.targets[name]
	if t == nil {
		return
	}
	delete(g.targets, name)
	if f := g.followed; f != nil && f.target == t {
		// This may be the middle of an update, in which a crowd lends no agent.
		f.gone, f.detached = true, true
		g.post(f.release)
	}
	g.changed()
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.listings, name)
}

// Frame does what the pages have asked, and calls update as often as the game is to be updated now.
func (g *Game) Frame(update func() bool) {
	g.frames.Add(1)
	if g.posted.Swap(false) {
		g.readMail()
	}
	g.reloader.review()
	for range g.due() {
		g.followed.prepare()
		more := update()
		if g.followed != nil {
			g.afterUpdate()
		}
		if !more || g.paused {
			break
		}
	}
	for _, v := range g.viewers {
		if v.ready() {
			v.out <- g.stateFor(v)
		}
	}
}

func (g *Game) afterUpdate() {
	records := g.followed.advance()
	g.changed()
	for _, v := range g.viewers {
		if hit := v.hitBy(records, g.followed.latestBuild(), g.followed.history.last()); hit != nil {
			g.stopAt(hit)
			g.holder = v
			return
		}
	}
}

func (g *Game) changed() {
	for _, v := range g.viewers {
		v.stale = true
	}
}

// post has the next Frame do some work. Any goroutine may call it.
func (g *Game) post(work func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.mail = append(g.mail, work)
	g.posted.Store(true)
}

func (g *Game) readMail() {
	g.mu.Lock()
	mail := g.mail
	g.mail = nil
	g.mu.Unlock()
	for _, work := range mail {
		work()
	}
}

func (g *Game) join(v *viewer) { g.post(func() { g.viewers = append(g.viewers, v) }) }

func (g *Game) ask(v *viewer, r request) error {
	g.mu.Lock()
	full := len(g.mail) >= maxMail
	g.mu.Unlock()
	if full {
		return errNoAnswer
	}
	g.post(func() {
		if v.take(r) {
			return
		}
		if err := g.do(v, r); err != nil {
			v.failure = err.Error()
		}
		g.changed()
	})
	return nil
}

// leave undoes what a page did to the game.
func (g *Game) leave(v *viewer) {
	g.post(func() {
		g.viewers = slices.DeleteFunc(g.viewers, func(other *viewer) bool { return other == v })
		if g.holder == v || len(g.viewers) == 0 {
			g.pace, g.holder = pace{speed: 1}, nil
		}
		if f := g.followed; f != nil && len(g.viewers) == 0 {
			f.release()
			g.followed = nil
		} else if f != nil {
			f.setForces(slices.DeleteFunc(slices.Clone(f.forces), func(forced force) bool { return forced.owner == v }))
		}
		g.changed()
	})
}

func (g *Game) do(v *viewer, r request) error {
	f := g.followed
	if handled, err := g.steer(r); handled {
		g.holder = v
		return err
	}
	switch {
	case r.Do == "follow":
		return g.follow(r.Name, r.Entity)
	case f == nil:
		return errNobody
	case r.Do == "search":
		v.found = f.search(r.Text)
		return nil
	default:
		return f.change(v, r)
	}
}

func (g *Game) follow(name string, entity statetree.Entity) error {
	t := g.targets[name]
	switch f := g.followed; {
	case t == nil:
		return errors.New("the game has attached nothing called " + name)
	case entity != 0 && (t.world == nil || !t.world.Alive(entity)):
		return errGone
	case f != nil && f.target == t && f.entity == entity:
		return nil
	case f != nil:
		f.release()
	}
	g.followed, g.hit = follow(t, entity, &g.builds), nil
	return nil
}

func (g *Game) stateFor(v *viewer) *state {
	s := v.begin(&g.pace)
	if g.followed != nil {
		g.followed.describe(v, s, g.paused)
	}
	return s
}

// attached is for any goroutine.
func (g *Game) attached() ([]listing, reloadNote) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.listings)), g.note
}

func (g *Game) tell(text string, failed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.note = reloadNote{g.note.Serial + 1, text, failed}
}
