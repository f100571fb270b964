// Package property tests the engine and the crowd on random trees.
//
// Every run tries the same trees, each a subtest named after its profile and
// seed. STATETREE_PROPERTY_SCALE multiplies their number:
//
//	STATETREE_PROPERTY_SCALE=20 go test ./internal/property
//	STATETREE_PROPERTY_SCALE=20 go test ./internal/property -run 'TestCrowdMatchesLone/plain/1234$'
package property
