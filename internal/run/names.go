package run

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// Hash names a value by its JSON. Hashes are stored in statuses and compared
// by later releases, so a new field must be left out when it has its zero value.
func Hash[T any](value T) string {
	sum := sha256.Sum256(JSON(value))
	return hex.EncodeToString(sum[:8])
}

// JSON encodes a value that is made of API types, strings and finite numbers,
// which cannot fail.
func JSON[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Child returns the metadata of an object that belongs to owner. Its name is
// at most 63 characters, and distinct for each owner, role and key. The owner's
// labels and annotations are not passed on: GitOps tools would claim the child.
func Child(owner v1alpha1.Object, role, key string) metav1.ObjectMeta {
	prefix := strings.ReplaceAll(owner.GetName(), ".", "-")
	prefix = strings.TrimRight(prefix[:min(len(prefix), 36)], "-")
	return metav1.ObjectMeta{
		Namespace: owner.GetNamespace(),
		Name:      prefix + "-" + role + "-" + Hash([]string{string(owner.GetUID()), role, key})[:12],
		Labels: map[string]string{
			"app.kubernetes.io/managed-by": "joulemap",
			v1alpha1.OwnerLabel:            string(owner.GetUID()),
		},
		// BlockOwnerDeletion stays unset: it needs a right that workers lack.
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(),
			Kind:       KindOf(owner),
			Name:       owner.GetName(),
			UID:        owner.GetUID(),
			Controller: new(true),
		}},
	}
}

// KindOf returns the name of an object's kind.
func KindOf(object v1alpha1.Object) string {
	return reflect.TypeOf(object).Elem().Name()
}
