//go:build !peers

package main

import "errors"

const hasPeers = false

func newStateless(*workload, []Body, int) (runner, error) {
	return nil, errors.New("other libraries are left out unless you ask: go run -tags peers . -impl stateless")
}
