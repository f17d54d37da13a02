package trace

import "github.com/joulemap/joulemap/api/v1alpha1"

// unixTicks is the start of 1970 in Windows file time, which counts 100 ns from 1601.
const unixTicks = 116_444_736_000_000_000

// readMSR reads the MSR Cambridge form: ticks, host, disk, Read or Write, offset, size, latency.
func readMSR(b *builder, l *lines) error {
	if err := b.holds(v1alpha1.FormatMSR, readsAndWrites, "each Read and Write line"); err != nil {
		return err
	}
	var disk []byte
	for l.next(commas) {
		f := l.fields
		if len(f) < 6 {
			b.unreadable("not a line of time, host, disk, type, offset and size")
			continue
		}
		ticks, timed := whole(f[0])
		size, sized := whole(f[5])
		if ticks >= unixTicks {
			ticks -= unixTicks
		}
		if !timed || !sized || ticks > maxNumber/100 {
			b.unreadable("its time or size cannot be read")
			continue
		}
		if disk = append(append(append(disk[:0], f[1]...), '_'), f[2]...); !picks(&b.disks, disk) {
			continue
		}
		if column, ok := direction(f[3]); !ok {
			b.skip(notTransfer)
		} else if err := b.request(100*ticks, column, size); err != nil {
			return err
		}
	}
	return nil
}

// direction reads "read" and "write" in any letter case, their initials, and
// the block layer's flags, such as RA or FWS.
func direction[T text](word T) (column int, ok bool) {
	if len(word) > 1 && word[0] == 'F' {
		word = word[1:]
	}
	if len(word) == 0 {
		return 0, false
	}
	spelled := "read"
	if word[0]|' ' == 'w' {
		column, spelled = writes, "write"
	} else if word[0]|' ' != 'r' {
		return 0, false
	}
	flags, letters := true, len(word) == len(spelled)
	for i := 1; i < len(word); i++ {
		flags = flags && blockFlags[word[i]]
		letters = letters && word[i]|' ' == spelled[i]
	}
	return column, flags || letters
}

// blockFlags may follow the R or W: forced unit access, read-ahead, barrier, sync and metadata.
var blockFlags = [256]bool{'F': true, 'A': true, 'B': true, 'S': true, 'M': true}
