// Command joulemap is the operator, its agent and workers, and the command line.
package main

import (
	"os"
	"runtime/debug"
	_ "time/tzdata" // the image has no files but this binary

	_ "golang.org/x/crypto/x509roots/fallback"

	"github.com/joulemap/joulemap/internal/cli"
)

// version is set by the linker. Without that, it is the module's, as after go install.
var version string

func main() {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := cli.New(version)
	root.AddCommand(managerCommand(), cleanCommand())
	os.Exit(cli.Execute(root))
}
