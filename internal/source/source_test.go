package source

import (
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

const csvText = "a,b\n1,2\n"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func packed(text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	must(io.WriteString(w, text))
	must(0, w.Close())
	return buffer.String()
}

// content joins all inputs.
func content(inputs []table.Input, err error) (string, error) {
	var all strings.Builder
	for _, input := range inputs {
		file, err := input.Open()
		if err != nil {
			return "", err
		}
		_, err = io.Copy(&all, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
	}
	return all.String(), err
}

// fails checks an error's text, and whether it is worth another try.
func fails(t *testing.T, err error, want string, wantPassing bool) {
	t.Helper()
	if _, passing := errors.AsType[UnavailableError](err); err == nil || !strings.Contains(err.Error(), want) || passing != wantPassing {
		t.Errorf("error = %v (may pass: %t), want %q (%t)", err, passing, want, wantPassing)
	}
	if err != nil && strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a credential is in %q", err)
	}
}

func listen(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func authority(server *httptest.Server) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
}

func TestGzipIsUnpacked(t *testing.T) {
	for given, want := range map[string]string{"": "", "x": "x", csvText: csvText, packed(csvText): csvText, packed("a\n") + packed("b\n"): "a\nb\n"} {
		if got, err := content(Files([]string{"-"}, strings.NewReader(given)), nil); got != want || err != nil {
			t.Errorf("%q gave %q, %v", given, got, err)
		}
	}
	whole := packed(csvText)
	for _, cut := range []int{2, 12, len(whole) - 1} {
		_, err := content(Files([]string{"-"}, strings.NewReader(whole[:cut])), nil)
		fails(t, err, "unexpected EOF", false)
	}
}

func FuzzInput(f *testing.F) {
	f.Add(csvText)
	f.Add(packed(csvText))
	f.Fuzz(func(t *testing.T, given string) {
		got, err := content([]table.Input{input("file", table.InMemory("file", []byte(given)).Open)}, nil)
		if !strings.HasPrefix(given, "\x1f\x8b") && (got != given || err != nil) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestAFileHasALargestSize(t *testing.T) {
	_, err := io.ReadAll(&bounded{Reader: strings.NewReader("ab"), read: maxBytes - 1})
	fails(t, err, "larger than 16 GiB", false)
}

func TestVolumeAndConfigMap(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "volume")
	must(0, os.CopyFS(outside, fstest.MapFS{
		"other.csv": {Data: []byte("other")}, "volume/rack/b.csv": {Data: []byte(packed("b"))}, "volume/rack/a.csv": {Data: []byte("a")},
		"volume/rack/.hidden.csv": {Data: []byte("h")}, "volume/rack/folder.csv/c": {},
	}))
	must(0, os.Symlink("../other.csv", filepath.Join(dir, "link.csv")))
	root := must(os.OpenRoot(dir))
	defer func() { _ = root.Close() }()
	for pattern, want := range map[string]string{"rack/*.csv": "ab", "/rack/a.csv": "a", "rack/.hid*": "h"} {
		if got, err := content(Volume(root, pattern)); got != want || err != nil {
			t.Errorf("%s gave %q, %v", pattern, got, err)
		}
	}
	_, err := content(Volume(root, "*.tsv"))
	fails(t, err, "no file on the volume matches", true)
	_, err = content(Volume(root, "["))
	fails(t, err, "spec.data.pvc.path", false)
	_, err = content(Volume(root, "l*.csv"))
	fails(t, err, "escapes", false)

	if got, err := content(ConfigMap(outside, "other.csv", Checksum([]byte("other")))); got != "other" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	_, err = ConfigMap(outside, "other.csv", Checksum([]byte("newer")))
	fails(t, err, "not the version", true)
}

func TestHTTP(t *testing.T) {
	elsewhere := listen(t, func(w http.ResponseWriter, r *http.Request) {
		must(fmt.Fprint(w, "got:", r.Header.Get("Authorization"), r.Referer()))
	})
	server := listen(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/file":
			w.Header().Set("Content-Encoding", "gzip")
			must(io.WriteString(w, packed(csvText)))
		case "/echo":
			must(io.WriteString(w, r.Header.Get("Authorization")))
		case "/near":
			http.Redirect(w, r, "/echo", http.StatusFound)
		case "/far":
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		case "/cut":
			w.Header().Set("Content-Length", "100")
			must(io.WriteString(w, csvText))
		case "/busy":
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			http.NotFound(w, r)
		}
	})
	get := func(path, checksum string, credentials Credentials) (string, error) {
		return content(HTTP(t.Context(), &v1alpha1.HTTPSource{URL: server.URL + path + "?signature=hunter2", SHA256: checksum}, credentials))
	}
	token := Credentials{Token: "hunter2"}
	for _, tc := range []struct {
		path, checksum string
		credentials    Credentials
		want           string
	}{
		{"/file", strings.ToUpper(Checksum([]byte(packed(csvText)))), Credentials{}, csvText},
		{"/near", "", token, "Bearer hunter2"},
		{"/echo", "", Credentials{Username: "a", Password: "b"}, "Basic YTpi"},
		{"/far", "", token, "got:"},
	} {
		if got, err := get(tc.path, tc.checksum, tc.credentials); got != tc.want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", tc.path, got, err, tc.want)
		}
	}
	for path, want := range map[string]struct {
		text    string
		passing bool
	}{"/file": {"SHA-256", false}, "/cut": {"unexpected EOF", true}, "/busy": {"429", true}, "/absent": {"404", false}} {
		_, err := get(path, Checksum(nil), token)
		fails(t, err, want.text, want.passing)
	}
}

func TestHTTPTrustsTheSecretsAuthority(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { must(io.WriteString(w, csvText)) }))
	defer server.Close()
	spec := &v1alpha1.HTTPSource{URL: server.URL}
	if got, err := content(HTTP(t.Context(), spec, must(ReadCredentials(fstest.MapFS{"ca.crt": {Data: []byte(authority(server))}})))); got != csvText || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	_, err := content(HTTP(t.Context(), spec, Credentials{}))
	fails(t, err, "certificate", true)
	_, err = HTTP(t.Context(), spec, Credentials{CA: "hunter2"})
	fails(t, err, "no PEM certificate", false)
	_, err = ReadCredentials(fstest.MapFS{"Token": {Data: []byte("hunter2")}})
	fails(t, err, "none of the keys", false)
}

// Nothing is dialled here: the check is given the address that the dialler would give it.
func TestLinkLocalAddressesAreRefused(t *testing.T) {
	for address, refused := range map[string]bool{
		"169.254.169.254:80": true, "[::ffff:169.254.169.254]:80": true, "[fe80::1%eth0]:443": true, "[fd00:ec2::254]:80": true, "[fd20:ce::254]:80": true,
		"127.0.0.1:9090": false, "10.96.0.10:80": false, "[fd00::1]:80": false,
	} {
		if err := checkAddress(address); errors.Is(err, errLinkLocal) != refused || (err != nil) != refused {
			t.Errorf("%s: %v", address, err)
		}
	}
}
