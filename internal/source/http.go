package source

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// Credentials are the keys of a Secret that a request may use.
type Credentials struct {
	Token, Username, Password, CA string
}

// ReadCredentials reads a mounted Secret.
func ReadCredentials(secret fs.FS) (Credentials, error) {
	keys := map[string][]byte{}
	for _, key := range []string{"token", "username", "password", "ca.crt"} {
		data, err := fs.ReadFile(secret, key)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Credentials{}, err
		}
		keys[key] = data
	}
	return NewCredentials(keys)
}

func (c Credentials) header() http.Header {
	request := http.Request{Header: http.Header{}}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	} else if c.Username != "" {
		request.SetBasicAuth(c.Username, c.Password)
	}
	return request.Header
}

// HTTP returns the file behind a URL.
func HTTP(ctx context.Context, spec *v1alpha1.HTTPSource, credentials Credentials) ([]table.Input, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, spec.URL, http.NoBody)
	if err != nil {
		return nil, fmt.Errorf("spec.data.http.url: %w", withoutURL(err))
	}
	request.Header = credentials.header()
	transport, err := newTransport(credentials.CA)
	if err != nil {
		return nil, fmt.Errorf("spec.data.http.secretName: %w", err)
	}
	// The checksum is that of the file as it lies on the server.
	transport.DisableCompression, transport.ResponseHeaderTimeout = true, time.Minute
	client := &http.Client{Transport: transport, CheckRedirect: confine(request.Header)}
	name := bare(request.URL)
	return []table.Input{input(name, func() (io.ReadCloser, error) {
		response, err := client.Do(request)
		if errors.Is(err, errLinkLocal) {
			return nil, fmt.Errorf("%s: %w", name, errLinkLocal)
		} else if err != nil {
			return nil, UnavailableError{fmt.Errorf("%s: %w", name, withoutURL(err))}
		}
		if response.StatusCode != http.StatusOK {
			err := fmt.Errorf("%s: the server answered %d %s", name, response.StatusCode, http.StatusText(response.StatusCode))
			if passing(response.StatusCode) {
				err = UnavailableError{err}
			}
			return nil, errors.Join(err, response.Body.Close())
		}
		return &checked{ReadCloser: response.Body, hash: sha256.New(), want: spec.SHA256}, nil
	})}, nil
}

func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

func newTransport(ca string) (*http.Transport, error) {
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		return checkAddress(address)
	}}
	transport := &http.Transport{DialContext: dialer.DialContext, TLSHandshakeTimeout: 30 * time.Second, IdleConnTimeout: 90 * time.Second}
	if ca != "" {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(ca)) {
			return nil, errors.New("ca.crt holds no PEM certificate")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return transport, nil
}

// confine follows redirects, but takes the private headers to no other host, port or scheme.
func confine(private http.Header) func(*http.Request, []*http.Request) error {
	return func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		next.Header.Del("Referer")
		if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
			for name := range private {
				next.Header.Del(name)
			}
		}
		return nil
	}
}

// passing reports whether an HTTP status may be another on the next try.
func passing(status int) bool {
	return status >= http.StatusInternalServerError && status != http.StatusNotImplemented || status == http.StatusTooManyRequests
}

// bare leaves out a URL's query and user, either of which may be a credential.
func bare(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

var (
	errLinkLocal = errors.New("link-local and cloud metadata addresses are refused")
	// metadataV6 are the IPv6 metadata services of AWS and Google Cloud, which are not link-local.
	metadataV6 = []netip.Addr{netip.MustParseAddr("fd00:ec2::254"), netip.MustParseAddr("fd20:ce::254")}
)

// checkAddress sees each address after name resolution and redirects.
func checkAddress(address string) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if ip := target.Addr().Unmap().WithZone(""); ip.IsLinkLocalUnicast() || slices.Contains(metadataV6, ip) {
		return errLinkLocal
	}
	return nil
}

// checked fails at the end of a stream that does not have the wanted checksum.
type checked struct {
	io.ReadCloser
	hash hash.Hash
	want string
}

func (c *checked) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.hash.Write(p[:n])
	if errors.Is(err, io.EOF) {
		if got := hex.EncodeToString(c.hash.Sum(nil)); c.want != "" && !strings.EqualFold(got, c.want) {
			return n, fmt.Errorf("the file's SHA-256 is %s, not spec.data.http.sha256", got)
		}
	} else if err != nil {
		err = UnavailableError{err}
	}
	return n, err
}
