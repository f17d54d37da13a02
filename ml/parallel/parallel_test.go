package parallel_test

import (
	"fmt"

	"github.com/joulemap/joulemap/ml/parallel"
)

func ExampleFor() {
	squares := make([]int, 5)
	parallel.For(parallel.Workers(len(squares)), len(squares), func(_, piece int) { squares[piece] = piece * piece })
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}
