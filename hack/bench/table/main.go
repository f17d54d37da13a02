// Command table prints the seconds that the table reader takes over some files, at the fastest of five runs.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/joulemap/joulemap/hack/bench/stopwatch"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/table"
)

func main() {
	fmt.Println(stopwatch.Fastest(5, func() {
		stopwatch.Must(table.Read(context.Background(), source.Files(os.Args[1:], nil), table.Options{}))
	}))
}
