package worker

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestOnlyAPassingFailureIsWaitedOut(t *testing.T) {
	for first, passes := range map[int]bool{
		http.StatusServiceUnavailable: true, http.StatusForbidden: true, http.StatusConflict: false, http.StatusRequestEntityTooLarge: false,
	} {
		t.Run(strconv.Itoa(first), func(t *testing.T) {
			t.Parallel()
			var asked atomic.Bool
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if !asked.Swap(true) {
					w.WriteHeader(first)
					return
				}
				w.Header().Set("Content-Type", "application/json")
				_, _ = w.Write([]byte(`{"apiVersion": "v1", "kind": "ConfigMap"}`))
			}))
			defer server.Close()
			writer, err := client.New(&rest.Config{Host: server.URL}, client.Options{Mapper: testrestmapper.TestOnlyStaticRESTMapper(scheme.Scheme)})
			if err != nil {
				t.Fatal(err)
			}
			if err := (patient{writer}).Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "a"}}); (err == nil) != passes {
				t.Errorf("got %v", err)
			}
		})
	}
}
