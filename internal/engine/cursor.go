package engine

import (
	"time"

	"github.com/statetree-go/statetree/internal/value"
)

type Cursor struct{}

func (c *Cursor) startedAt() time.Duration        { return 0 }
func (c *Cursor) entity() value.Entity            { return 0 }
func (c *Cursor) rouse()                          {}
func (c *Cursor) takeSide() *side                 { return nil }
func (c *Cursor) alerter() (func(uint32), uint32) { return nil, 0 }
func (c *Cursor) restartClock()                   {}
