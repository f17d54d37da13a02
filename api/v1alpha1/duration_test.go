package v1alpha1

import (
	"testing"
	"time"
)

func TestDurationValue(t *testing.T) {
	for text, want := range map[Duration]time.Duration{
		"": 0, "500us": 500 * time.Microsecond, "1.5s": 1500 * time.Millisecond, "1h30m": 90 * time.Minute, "7d": 168 * time.Hour, "1d12h": 36 * time.Hour,
	} {
		if got := text.Value(); got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}
