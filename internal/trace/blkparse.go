package trace

import (
	"bytes"
	"strings"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// blkActions are the events that a request passes through once, the best to
// count first: it is the disk's own load that is wanted, after merges.
const blkActions = "DCIGQ"

var blkMeanings = [len(blkActions)]string{"issued to the driver", "completed", "inserted", "allocated", "queued"}

// maxRequeued bounds the requests that wait to be issued again.
const maxRequeued = 1 << 16

// wrappedZero is 2⁶⁴ nanoseconds with the seconds cut to 32 bits. blkparse prints
// the events that one CPU logged before the trace's first as times just below it.
const wrappedZero = 1_266_874_889_709_551_616

// readBlkparse reads blkparse's default output: device, CPU, sequence, seconds,
// process, action, flags, sector, "+", sectors.
func readBlkparse(b *builder, l *lines) error {
	if err := b.holds(v1alpha1.FormatBlkparse, readsAndWrites, ""); err != nil {
		return err
	}
	requeued := map[string]bool{}
	for l.next(spaces) {
		f := l.fields
		if f[0][0]-'0' > 9 {
			b.skip("summary or other text")
			continue
		}
		if len(f) < 7 || bytes.IndexByte(f[0], ',') < 0 {
			b.unreadable("not a line of blkparse's default output")
			continue
		}
		action := strings.IndexByte(blkActions, f[5][0])
		if !picks(&b.disks, f[0]) || len(f[5]) > 1 || action > b.action {
			continue
		}
		column, transfers := direction(f[6])
		var sectors int64
		if transfers = transfers && len(f) >= 10 && string(f[8]) == "+"; transfers {
			sectors, transfers = whole(f[9])
		}
		at, timed := nanoseconds(f[3], int64(time.Second))
		if at < wrappedZero && at > wrappedZero-int64(time.Minute) {
			at = 0
		}
		switch {
		case action < 0:
			if f[5][0] == 'R' && transfers && len(requeued) < maxRequeued {
				requeued[string(f[7])] = true
			}
		case !transfers || sectors == 0:
			if action == b.action || action == 0 {
				b.skip(notTransfer)
			}
		case !timed:
			b.unreadable("its time cannot be read")
		case action == 0 && requeued[string(f[7])]:
			delete(requeued, string(f[7]))
			b.skip("issued again after a requeue")
		default:
			if action < b.action {
				b.forget()
				b.action, b.trace.Counted = action, string(f[5])+" events: requests "+blkMeanings[action]
			}
			if err := b.request(at, column, min(sectors, MaxRequestBytes)*sectorBytes); err != nil {
				return err
			}
		}
	}
	return nil
}
