package table

import (
	"context"
	"errors"
	"io"
	"iter"
	"slices"
)

// blockCells is about how many cells a block holds, so that it stays in a core's cache.
const blockCells = 16 << 10

// block is a run of one file's rows, still as text.
type block struct {
	file  string
	width int
	cells []string // row by row
	lines []int32
	// err is what ended the file after these rows, or nil.
	err error
}

func (b *block) cell(row, column int) string { return b.cells[row*b.width+column] }

func (b *block) position(row int) string { return position(b.file, int(b.lines[row])) }

// blocks yields the remaining rows, while another goroutine reads ahead. If before
// rows came earlier, a block ends at each multiple of chunkRows. Each is reused
// after its turn, and Skipped may be read only after the last.
func (r *Reader) blocks(ctx context.Context, before int) iter.Seq2[*block, error] {
	return func(yield func(*block, error) bool) {
		const ahead = 3
		full, spent := make(chan *block, ahead), make(chan *block, ahead)
		defer close(spent)
		for range ahead {
			spent <- &block{file: r.Name, width: len(r.Header)}
		}
		go func() {
			for b := range spent {
				err := r.fill(b, min(1+blockCells/b.width, chunkRows-(before+r.rows)%chunkRows))
				b.err = err
				full <- b
				if err != nil {
					return
				}
			}
		}()
		for {
			select {
			case <-ctx.Done():
				yield(nil, context.Cause(ctx))
				return
			case b := <-full:
				if len(b.lines) > 0 && !yield(b, nil) || errors.Is(b.err, io.EOF) {
					return
				} else if b.err != nil {
					yield(nil, b.err)
					return
				}
				spent <- b
			}
		}
	}
}

func (r *Reader) fill(b *block, rows int) error {
	b.cells, b.lines = slices.Grow(b.cells[:0], rows*b.width), b.lines[:0]
	for range rows {
		cells, err := r.Next()
		if err != nil {
			return err
		}
		b.cells, b.lines = append(b.cells, cells...), append(b.lines, int32(r.records.first))
	}
	return nil
}
