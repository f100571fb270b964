package cli_test

import "github.com/statetree-go/statetree/cli"

// This is the whole of a game's func main.
func ExampleMain() {
	cli.Main(gameNodes())
}
