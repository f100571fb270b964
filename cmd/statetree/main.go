// Statetree checks, tests and runs tree files. It knows the stock nodes, and a
// game's own through --nodes. Package cli builds the same command around a game's registry.
package main

import "github.com/statetree-go/statetree/cli"

func main() { cli.Main(nil) }
