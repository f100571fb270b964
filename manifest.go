package statetree

// Manifest describes the registry's nodes, types and schemas as JSON, for tools
// that do not link the game. Given it with --nodes, the statetree command checks
// a tree as the game would, short of the nodes' Check methods, and runs it with
// stand-ins. The same registrations give the same text.
func (r *Registry) Manifest() []byte { return r.catalog().Manifest() }
