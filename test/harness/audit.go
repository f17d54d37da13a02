package harness

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"time"
)

// ManagerRequests counts the manager's requests between two moments, but for those about its
// lease, by verb and resource. It reads them from the audit log.
func (c *Cluster) ManagerRequests(from, to time.Time) (map[string]int, error) {
	log, err := os.ReadFile(c.AuditLog)
	counts := map[string]int{}
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		if !bytes.Contains(line, []byte(`"username":"system:serviceaccount:`+System+`:joulemap-manager"`)) {
			continue
		}
		var event struct {
			Verb, Stage              string
			ObjectRef                struct{ Resource, Subresource string }
			RequestReceivedTimestamp time.Time
		}
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, err
		}
		object, when := event.ObjectRef, event.RequestReceivedTimestamp
		if object.Resource != "" && object.Resource != "leases" && (event.Verb == "watch") == (event.Stage == "ResponseStarted") && !when.Before(from) && when.Before(to) {
			counts[event.Verb+" "+path.Join(object.Resource, object.Subresource)]++
		}
	}
	return counts, err
}
