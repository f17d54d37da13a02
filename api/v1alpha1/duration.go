package v1alpha1

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration is a length of time such as 500us, 30s, 1h30m or 7d. It is kept as
// text so that no stored value can fail to decode.
//
// +kubebuilder:validation:MinLength=2
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^([0-9]{1,4}d)?([0-9]{1,5}(\.[0-9]{1,6})?(us|ms|s|m|h))*$`
// +kubebuilder:validation:XValidation:rule="self.matches('[1-9]')",message="must be longer than zero"
type Duration string

// Value returns the length of time, or zero for an unset Duration. The schema
// admits only text that it can read.
func (d Duration) Value() time.Duration {
	text := string(d)
	if days, rest, found := strings.Cut(text, "d"); found {
		count, _ := strconv.Atoi(days)
		text = fmt.Sprintf("%dh%s", 24*count, rest)
	}
	value, _ := time.ParseDuration(text)
	return value
}
