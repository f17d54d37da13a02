package table

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// blockBytes of text keep a block's cells in a core's cache.
	blockBytes = 64 << 10
	// blocksAhead may wait for the reader.
	blocksAhead = 12
	// maxRecordBytes bounds what one record may take. After a stray quote, that is the rest of the file.
	maxRecordBytes = 16 << 20
)

// spare holds the blocks that are not in use.
var spare = sync.Pool{New: func() any { return new(block) }}

// cutter hands out a text in pieces that end where a record does.
type cutter struct {
	source io.Reader
	// rest was read, and belongs to the next piece.
	rest []byte
}

// cut reads about size bytes over text. With the last piece comes io.EOF, or what broke off the text.
func (c *cutter) cut(text []byte, size int) ([]byte, error) {
	text = append(text[:0], c.rest...)
	for {
		text = slices.Grow(text, size+size/8)
		n, err := fill(c.source, text[len(text):len(text)+size])
		if text = text[:len(text)+n]; errors.Is(err, io.EOF) {
			c.rest = nil
			return append(text, '\n'), err
		}
		end := lastRecordEnd(text)
		if end == 0 && len(text) > maxRecordBytes {
			return text[:bytes.LastIndexByte(text, '\n')+1], errOpenQuote
		}
		if end > 0 || err != nil {
			c.rest = append(c.rest[:0], text[end:]...)
			return text[:end], err
		}
		size = len(text)
	}
}

// fill is like io.ReadFull, but keeps the end of a file apart from a source that was cut short.
func fill(source io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = source.Read(buffer[n:])
		n += more
	}
	return n, err
}

// lastRecordEnd returns the place after the last line feed that is outside quotes, or 0.
func lastRecordEnd(text []byte) int {
	quotes := bytes.Count(text, []byte(`"`))
	for {
		feed := bytes.LastIndexByte(text, '\n')
		if quotes -= bytes.Count(text[feed+1:], []byte(`"`)); feed < 0 || quotes%2 == 0 {
			return feed + 1
		}
		text = text[:feed]
	}
}

// pipeline reads a text on one goroutine, and splits its blocks on others.
type pipeline struct {
	// syntax may change while the text is read, as a decimal mark may first show late.
	syntax atomic.Pointer[syntax]
	blocks chan *block
	stop   chan struct{}
}

func startPipeline(text *cutter, s syntax) *pipeline {
	p := &pipeline{blocks: make(chan *block, blocksAhead), stop: make(chan struct{})}
	p.syntax.Store(&s)
	cut := func() *block {
		b := spare.Get().(*block)
		b.text, b.ended = text.cut(b.text, blockBytes)
		b.ready = make(chan struct{})
		return b
	}
	// The first block is done here, so that a small file wakes no other thread.
	first := cut()
	if p.blocks <- first; first.ended == nil {
		go p.run(cut)
	}
	p.split(first)
	return p
}

func (p *pipeline) run(cut func() *block) {
	for more := true; more; {
		b := cut()
		more = b.ended == nil
		go p.split(b)
		select {
		case p.blocks <- b:
		case <-p.stop:
			return
		}
	}
}

func (p *pipeline) split(b *block) {
	b.split(*p.syntax.Load(), math.MaxInt)
	close(b.ready)
}
