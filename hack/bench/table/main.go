// Command table prints the seconds that the table reader takes over some files, at the fastest of five runs.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/table"
)

func main() {
	fastest := time.Hour
	for range 5 {
		began := time.Now()
		if _, err := table.Read(context.Background(), source.Files(os.Args[1:], nil), table.Options{}); err != nil {
			log.Fatal(err)
		}
		fastest = min(fastest, time.Since(began))
	}
	fmt.Println(fastest.Seconds())
}
