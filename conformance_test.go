package statetree_test

import (
	"os"
	"testing"

	"github.com/statetree-go/statetree/statetreetest"
)

func TestScenarios(t *testing.T) {
	statetreetest.Run(t, "testdata", nil)
}

func TestExampleScenarios(t *testing.T) {
	statetreetest.Run(t, "examples/guard", nil)
}

// The generated scenarios are too large to keep in the repository.
func TestConformance(t *testing.T) {
	folder := os.Getenv("STATETREE_CONFORMANCE")
	if folder == "" {
		t.Skip("set STATETREE_CONFORMANCE to a folder of scenario files")
	}
	statetreetest.Run(t, folder, nil)
}
