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
	var c Credentials
	for key, value := range map[string]*string{"token": &c.Token, "username": &c.Username, "password": &c.Password, "ca.crt": &c.CA} {
		data, err := fs.ReadFile(secret, key)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return c, err
		}
		*value = strings.TrimRight(string(data), "\r\n")
	}
	if c == (Credentials{}) {
		return c, errors.New("spec.data.http.secretName: the Secret has none of the keys token, username, password and ca.crt")
	}
	return c, nil
}

// HTTP returns the file behind a URL.
func HTTP(ctx context.Context, spec *v1alpha1.HTTPSource, credentials Credentials) ([]table.Input, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, spec.URL, http.NoBody)
	if err != nil {
		return nil, fmt.Errorf("spec.data.http.url: %w", withoutURL(err))
	}
	if credentials.Token != "" {
		request.Header.Set("Authorization", "Bearer "+credentials.Token)
	} else if credentials.Username != "" {
		request.SetBasicAuth(credentials.Username, credentials.Password)
	}
	client, err := newClient(credentials.CA)
	if err != nil {
		return nil, err
	}
	// The query is left out of messages: in a signed URL it is a credential.
	name := (&url.URL{Scheme: request.URL.Scheme, Host: request.URL.Host, Path: request.URL.Path}).String()
	return []table.Input{input(name, func() (io.ReadCloser, error) {
		response, err := client.Do(request)
		if errors.Is(err, errLinkLocal) {
			return nil, fmt.Errorf("%s: %w", name, errLinkLocal)
		} else if err != nil {
			return nil, UnavailableError{fmt.Errorf("%s: %w", name, withoutURL(err))}
		}
		if response.StatusCode != http.StatusOK {
			err := fmt.Errorf("%s: the server answered %d %s", name, response.StatusCode, http.StatusText(response.StatusCode))
			if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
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

func newClient(ca string) (*http.Client, error) {
	dialer := net.Dialer{Timeout: 30 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		return checkAddress(address)
	}}
	transport := &http.Transport{
		DialContext:           dialer.DialContext,
		TLSHandshakeTimeout:   30 * time.Second,
		ResponseHeaderTimeout: time.Minute,
		// The checksum is that of the file as it lies on the server.
		DisableCompression: true,
	}
	if ca != "" {
		roots := x509.NewCertPool()
		if !roots.AppendCertsFromPEM([]byte(ca)) {
			return nil, errors.New("spec.data.http.secretName: ca.crt holds no PEM certificate")
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) >= 10 {
			return errors.New("too many redirects")
		}
		next.Header.Del("Referer")
		if first := via[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
			next.Header.Del("Authorization")
		}
		return nil
	}}, nil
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
