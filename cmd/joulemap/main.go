// Command joulemap is the operator, its agent and workers, and the command line.
package main

import (
	"os"
	_ "time/tzdata" // the image has no files but this binary

	_ "golang.org/x/crypto/x509roots/fallback"

	"github.com/joulemap/joulemap/internal/cli"
)

// version is set by the linker.
var version = "dev"

func main() {
	root := cli.New(version)
	root.AddCommand(managerCommand())
	os.Exit(cli.Execute(root))
}
