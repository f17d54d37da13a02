package trace

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

type reading struct {
	file, spec, content string
	// want is the summary, and notes a pattern for all that is reported besides.
	want, notes string
}

var readings = map[string]reading{
	"counts": {content: "second,reads,writes\n0,1,2\n1,0,0\n2,3,4\n", want: "Counts 1s reads/writes @0 1/2 0/0 3/4"},
	"counts as a spreadsheet saves them": {
		content: "\ufeffDisk report\r\nWrites; Second ;READS\r\n2;2;1.003,0\r\n\r\n0;1;0,0\r\n4;0;5,0\r\nTotal;;\r\n",
		want:    "Counts 1s reads/writes @0 5/4 0/0 1003/2", notes: "1 from t line 1: text above.*\n1 from t line 7: note, total.*",
	},
	"counts of a scrape, with gaps": {
		content: "timestamp,reads,writes\n1767225600,1.4,2\n1767225630,0,0\n1767225660,NaN,1\n1767225690,70,8\n1767225900,5.5,6\n",
		want:    "Counts 30s reads/writes @58907520 1/2 0/0 @58907523 70/8 @58907530 6/6", notes: "1 from t line 4: a count is missing.*",
	},
	"one row of a scrape":        {spec: "bin: 30s", content: "timestamp,reads,writes\n1767225600,1,2\n", want: "Counts 30s reads/writes @58907520 1/2"},
	"rows far apart, step given": {spec: "interval: 30s", content: "second,count\n0,0\n300,2\n", want: "Counts 30s count @0 0 @10 2"},
	"missing rows as idle":       {spec: "maxIdle: 2s", content: "second,count\n0,1\n1,2\n4,3\n8,4\n", want: "Counts 1s count @0 1 2 0 0 3 @8 4"},
	"missing rows and no zeros": {
		content: "second,count\n0,1\n1,2\n4,3\n", want: "Counts 1s count @0 1 2 @4 3", notes: "t has no zeros, and no rows for 2 bins.*",
	},
	"counts into longer bins": {
		spec: "bin: 2s", content: "second,requests\n0,1\n1,2\n2,0\n3,4\n4,5\n", want: "Counts 2s requests @0 3 4", notes: "1 from .*lacks some of its rows",
	},
	"counts with jitter":                    {content: "time,count\n0.01,1\n0.99,0\n2.02,3\n2.98,4\n4.00,5\n", want: "Counts 1s count @0 1 0 3 4 5"},
	"jitter about a half":                   {content: "time,count\n0.51,1\n1.49,0\n2.52,3\n3.48,4\n4.50,5\n", want: "Counts 1s count @0 1 0 3 4 5"},
	"counts without times":                  {spec: "interval: 1m", content: "n,gets,puts\n1,5,0\n2,0,0\n3,7,1\n4,1,1\n", want: "Counts 1m0s gets/puts @0 5/0 0/0 7/1 1/1"},
	"counts by their spacing":               {content: "when,gets\n2026-01-01 00:00,5\n2026-01-01 00:01,0\n2026-01-01 00:02,2\n", want: "Counts 1m0s gets @29453760 5 0 2"},
	"counts by the spec":                    {spec: "columns: [B, a]", content: "second,a,b,reads\n0,1,2,9\n1,3,4,9\n", want: "Counts 1s b/a @0 2/1 4/3"},
	"counts of one disk":                    {spec: "disk: b", content: "second,device,reads\n0,a,1\n0,b,2\n1,a,3\n1,b,4\n", want: "Counts 1s reads @0 2 4"},
	"exports that overlap":                  {content: "second,reads\n0,1\n1,2\n1,2\n2,3\n", want: "Counts 1s reads @0 1 2 3", notes: "1 from t line 4: repeats an earlier row"},
	"counts lost in rounding":               {content: "second,reads\n0,0.4\n1,0.4\n", want: "Counts 1s reads @0 0 0", notes: "t: rounding .* 0.8 into 0.*"},
	"events":                                {content: "second,op,size\n0.5,R,512\n3.25,write,512\n0.999999999,Read,1\n1,trim,1\n", want: "Events 1s reads/writes @0 2/0 0/0 0/0 0/1", notes: "1 from t line 5: neither.*"},
	"events with an unused column in doubt": {content: "second,tokens\n0.1,\"4,808\"\n0.1,12\n1.7,5\n", want: "Events 1s requests @0 2 1"},
	"events of Unix ms":                     {content: "ts\n1767225600999\n1767225601000\n1767225601001\n", want: "Events 1s requests @1767225600 1 2"},
	"events of Unix ns":                     {content: "ts\n1767225600999999999\n1767225601000000000\n", want: "Events 1s requests @1767225600 1 1"},
	"events with a named unit":              {content: "Time (us),type\n5,Range\n7,Watch\n2000000,Range\n", want: "Events 1s requests @0 2 0 1"},
	"events with a given unit":              {spec: "timeColumn: at, timeUnit: ms, bin: 500ms", content: "at\n-1\n499\n500\n", want: "Events 500ms requests @-1 1 1 1"},
	"events with no unit":                   {content: "time\n1\n1\n3\n", want: "Events 1s requests @1 2 0 1", notes: `t: "time" is taken to be in seconds.*`},
	"events with decimal commas": {
		content: "second;size\n0,5;1\n0,75;2\n2,25;3\n", want: "Events 1s requests @0 2 0 1",
	},
	"events with dates in two zones": {
		content: "time\n2026-01-01T00:00:00.5Z\n2026-01-01T00:00:02Z\n2026-01-01T01:00:01+01:00\n2026-01-01T01:00:01.9+01:00\n",
		want:    "Events 1s requests @1767225600 1 2 1",
	},
	"events around a gap in collection": {spec: "maxIdle: 2s", content: "second\n0\n3\n7\n", want: "Events 1s requests @0 1 0 0 1 @7 1"},
	"events with wrong times": {
		content: "timestamp\n0\n" + repeat(10, func(i int) string { return fmt.Sprint(1767225600 + i) }) + "3767225600\n99999999999999\n",
		want:    "Events 1s requests @1767225600 1 1 1 1 1 1 1 1 1 1", notes: "1 from t line 14: its time is neither.*\n2 from t line 2: its time is far from all the others",
	},
	"MSR":             {content: msrLog, want: "MSR 1s reads/writes @1172163600 1/1 0/0 1/0"},
	"MSR of one disk": {spec: "disk: web_1", content: msrLog + "128166372000000000,web,1,Write,0,512,1\n", want: "MSR 1s reads/writes @1172163600 0/1"},
	"MSR with a header, cut short": {
		content: "Timestamp,Hostname,DiskNumber,Type,Offset,Size,ResponseTime\n" + msrLog + "1281663720",
		want:    "MSR 1s reads/writes @1172163600 1/1 0/0 1/0", notes: "1 from t line 1: .*\n1 from t line 5: .*",
	},
	"blkparse": {content: blkLog, want: "Blkparse 1s reads/writes @0 1/0 0/0 0/1", notes: "1 from t line 11: issued again.*\n1 from t line 12: neither.*\n2 from t line 14: summary.*"},
	"blkparse of completions, one before the start": {
		spec: `disk: "8:16"`, content: " 8,16 0 1 0.500000000 1 C W 1 + 8 [0]\n 8,16 1 1 1266874889.700000000 1 C RA 1 + 8 [0]\n 8,0 0 1 0.600000000 1 D W 1 + 8 [0]\n",
		want: "Blkparse 1s reads/writes @0 1/1",
	},
	"fio log of requests": {file: "j_clat.1.log", content: "0, 900, 0, 4096, 0\n999, 800, 1, 4096, 0\n2000, 700, 0, 4096, 0\n", want: "FioLog 1s reads/writes @0 1/1 0/0 1/0"},
	"fio log of averages": {
		file: "j_iops.1.log", content: "999, 10, 0, 0\n1000, 20, 1, 0\n2001, 30, 0, 0\n3999, 40, 1, 0\n5000, 1, 0, 0\n", want: "FioLog 1s reads/writes @0 10/20 30/0 0/0 0/40 1/0",
	},
	"fio log of half seconds": {
		file: "j.log", content: "500, 10, 0, 0\n1000, 30, 0, 0\n1500, 2, 0, 0\n2000, 4, 0, 0\n", want: "FioLog 1s reads/writes @0 20/0 3/0", notes: "j.log: its averages are taken for IOPS.*",
	},
	"iolog":             {content: ioLog, want: "FioIOLog 1s reads/writes @0 1/1 0/0 1/0", notes: "1 from t line 7: neither.*"},
	"iolog of one file": {spec: "disk: /b", content: ioLog, want: "FioIOLog 1s reads/writes @0 0/1", notes: ".*neither.*"},
	"iolog of version 2": {
		content: "fio version 2 iolog\n/a add\n/a open\n/a read 0 512\n/a wait 1500000 0\n/a write 0 512\n/a wait 600000 0\n/a write 0 512\n",
		want:    "FioIOLog 1s reads/writes @0 1/0 0/1 0/1",
	},
	"iostat": {
		spec: "disk: /dev/sda, interval: 2s", content: iostatBanner + report("", "99.00", "99.00") + report("", "0,50", "2,00") + report("", "3.00", "0.00"),
		want: "Iostat 2s reads/writes @0 1/4 6/0", notes: "1 from t line 8: the first report.*",
	},
	"iostat over a month's end, day first": {
		spec: "disk: sda", content: report("31/01/26 23:59:59", "1", "0") + report("01/02/26 00:00:00", "2", "0") + report("01/02/26 00:00:05", "3", "0"),
		want: "Iostat 1s reads/writes @1769903998 1/0 2/0 @1769904004 3/0",
	},
	"iostat over midnight, day first but not evidently": {
		spec: "disk: sda", content: report("01.02.2026 23:59:59", "1", "0") + report("02.02.2026 00:00:00", "2", "0"), want: "Iostat 1s reads/writes @1767398398 1/0 2/0",
	},
	"iostat over noon": {
		spec: "disk: sda", content: report("01/31/2026 11:59:55 AM", "1", "0") + report("01/31/2026 12:00:00 PM", "2", "0"), want: "Iostat 5s reads/writes @353972158 5/0 10/0",
	},
	"iostat without -x, hiding idle disks, cut short": {
		content: "2026-01-01T01:00:01+0100\nDevice   tps kB_read/s\nsda 4.00 1.00\n\n2026-01-01T01:00:02+0100\nDevice   tps kB_read/s\n\n" +
			"2026-01-01T01:00:03+0100\nDevice   tps kB_read/s\nsda 5.00 1.00\n\n2026-01-01T01:00:04+0100\nDevice   tps kB_read/s\n",
		want: "Iostat 1s requests @1767225600 4 0 5",
	},
}

func TestReadings(t *testing.T) {
	for name, c := range readings {
		t.Run(name, func(t *testing.T) {
			if c.file == "" {
				c.file = "t"
			}
			// Naming the format, and Windows line ends, must change nothing.
			named := "format: " + strings.Fields(c.want)[0] + ", " + c.spec
			for spec, content := range map[string]string{c.spec: c.content, named: regexp.MustCompile("\r?\n").ReplaceAllString(c.content, "\r\n")} {
				set, err := read(t, spec, files(c.file, content))
				if err != nil {
					t.Fatal(err)
				}
				if got := summary(set); got != c.want {
					t.Errorf("with {%s} read %q, want %q", spec, got, c.want)
				}
				if got := notes(set); !regexp.MustCompile(`\A` + c.notes + `\z`).MatchString(got) {
					t.Errorf("with {%s} noted %q, want %q", spec, got, c.notes)
				}
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]reading{
		"empty":                {content: "\n", want: "t holds no requests"},
		"header alone":         {content: "second,reads\n", want: "t holds no requests"},
		"binary blktrace":      {spec: "format: Blkparse", content: "\x07tae\x01\x00\x00\x00", want: "blkparse -i t -o"},
		"wrong format":         {spec: "format: Counts", content: blkLog, want: "looks like Blkparse, but spec.format is Counts"},
		"not that format":      {spec: "format: MSR", content: "second,reads\n0,1\n", want: "t line 1: not a line of time.*2 of 2 records cannot be read as MSR"},
		"no iostat report":     {spec: "format: Iostat", content: "hello\n", want: "found no iostat report"},
		"negative count":       {content: "second,reads\n0,1\n1,-2\n", want: `t line 3: "reads" is -2`},
		"huge count":           {content: "second,reads\n0,1e16\n", want: "the limit is 1e\\+15"},
		"two rows of one time": {content: "second,reads\n0,1\n1,2\n1,3\n", want: "t line 4: an earlier row has the same time"},
		"uneven counts":        {content: "second,count\n0,1\n1,1\n2.5,1\n5.1,1\n8.5,1\n", want: "not evenly spaced"},
		"bin below the step":   {spec: "bin: 1s", content: "second,reads\n0,1\n30,2\n60,2\n90,2\n120,2\n", want: "30s apart.*set spec.bin to 30s"},
		"no whole bin":         {spec: "bin: 1m", content: "second,reads\n0,1\n1,2\n", want: "no bin of 1m0s has all of its rows"},
		"no numbers":           {content: "a,b\nx,y\n", want: "set spec.columns"},
		"no header":            {content: "0\n5\n7\n", want: "0 of the columns 0 could be counts"},
		"no such column":       {spec: "columns: [c]", content: "a,b\n1,2\n", want: `spec.columns: t: no column "c"`},
		"no time column":       {spec: "format: Events", content: "a,b\n1,2\n", want: "set spec.timeColumn to the one of a, b"},
		"ambiguous dates":      {content: "time,op\n01/02/2026 10:00:00,R\n", want: "t line 2: .*date that starts with its year"},
		"two disks":            {content: "second,disk,reads\n0,b,1\n0,a,1\n", want: `set spec.disk to one of "a", "b"`},
		"no such disk":         {spec: "disk: hm_0", content: msrLog, want: `no "hm_0" among "web_0"`},
		"iostat without both":  {content: report("", "1", "1"), want: `spec.disk to one of "sda", "sdb".*spec.interval`},
		"iostat for people":    {content: "     r/s     rkB/s Device\n    1.00      6.5M sda\n", want: "without -h"},
		"fio bandwidth":        {file: "iops-test_bw.1.log", content: "1000, 4096, 0, 0\n", want: "--write_iops_log"},
		"iolog without times":  {content: "fio version 2 iolog\n/a read 0 512\n", want: "has no times"},
		"endless line":         {content: msrLog + strings.Repeat("x", 3<<20), want: "longer than 1 MiB"},
		"years of idle bins": {
			content: "second\n" + repeat(1000, func(i int) string { return fmt.Sprint(i * 80_000) }), want: "more than 20 million counts.*spec.timeUnit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if c.file == "" {
				c.file = "t"
			}
			if _, err := read(t, c.spec, files(c.file, c.content)); err == nil || !regexp.MustCompile(c.want).MatchString(err.Error()) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		})
	}
}
