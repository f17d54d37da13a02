package source

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/api"
	"golang.org/x/net/http/httpguts"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

const (
	maxReplyBytes = 256 << 20
	// parallel is how many queries are under way at once.
	parallel = 4
)

var (
	// backOff are the waits before each further try.
	backOff = []time.Duration{250 * time.Millisecond, time.Second, 4 * time.Second}

	errTooLarge   = fmt.Errorf("the reply is larger than %d MiB", maxReplyBytes>>20)
	errRedirected = errors.New("the server redirects")
)

// promClient adds credentials, time-outs and retries to client_golang's.
type promClient struct {
	api.Client
	header  http.Header
	timeout time.Duration
	// secrets hides the credentials in what a server says, as it may repeat a request.
	secrets *strings.Replacer
}

func newPromClient(spec *v1alpha1.PrometheusServer, credentials Credentials) (*promClient, error) {
	c := &promClient{header: credentials.header(), timeout: cmp.Or(spec.Timeout.Value(), 2*time.Minute)}
	_, sent, _ := strings.Cut(c.header.Get("Authorization"), " ")
	var secrets []string
	for _, secret := range []string{sent, credentials.Password} {
		if secret != "" {
			secrets = append(secrets, secret, "[secret]")
		}
	}
	if !httpguts.ValidHeaderFieldValue(sent) {
		return nil, errors.New("secretName: the token has a line break or a control character")
	}
	for name, value := range spec.Headers {
		if strings.EqualFold(name, "Authorization") {
			return nil, errors.New("headers: put credentials in the Secret of secretName, not in Authorization")
		}
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("headers: %q or its value cannot be sent as an HTTP header", name)
		}
		c.header.Set(name, value)
		// Shorter values are not keys, and would blot out parts of words.
		if len(value) >= 12 {
			secrets = append(secrets, value, "[secret]")
		}
	}
	c.secrets = strings.NewReplacer(secrets...)

	transport, err := newTransport(credentials.CA)
	if err != nil {
		return nil, fmt.Errorf("secretName: %w", err)
	}
	transport.MaxIdleConnsPerHost = parallel
	c.Client, err = api.NewClient(api.Config{Address: spec.URL, Client: &http.Client{
		Transport: boundedTransport{transport},
		CheckRedirect: func(next *http.Request, via []*http.Request) error {
			if next.Method != via[0].Method { // the query has been left behind
				return fmt.Errorf("%w to %s: check url and secretName", errRedirected, bare(next.URL))
			}
			return confine(c.header)(next, via)
		},
	}})
	if err != nil {
		return nil, fmt.Errorf("url: %w", withoutURL(err))
	}
	return c, nil
}

// Do implements api.Client. It returns a refusal's response too, by which the
// caller knows to fall back from POST to GET.
func (c *promClient) Do(ctx context.Context, request *http.Request) (*http.Response, []byte, error) {
	for try := 0; ; try++ {
		response, body, err := c.try(ctx, request)
		if _, again := errors.AsType[UnavailableError](err); !again || try == len(backOff) {
			return response, body, err
		}
		select {
		case <-ctx.Done():
			return nil, nil, err
		case <-time.After(backOff[try]):
		}
	}
}

func (c *promClient) try(parent context.Context, request *http.Request) (_ *http.Response, _ []byte, err error) {
	ctx, cancel := context.WithTimeout(parent, c.timeout)
	defer cancel()
	request = request.Clone(ctx)
	for name, values := range c.header {
		request.Header[name] = values
	}
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	response, body, err := c.Client.Do(ctx, request)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge:
		return nil, nil, errTooLarge
	case untrusted || errors.Is(err, errLinkLocal) || errors.Is(err, errRedirected):
		return nil, nil, withoutURL(err)
	case err != nil && ctx.Err() != nil && parent.Err() == nil:
		return nil, nil, UnavailableError{fmt.Errorf("no answer within the timeout of %s", c.timeout)}
	case err != nil:
		return nil, nil, UnavailableError{withoutURL(err)}
	}
	status := response.StatusCode
	if status == http.StatusOK || status == http.StatusBadRequest || status == http.StatusUnprocessableEntity {
		return response, body, nil // the body explains
	}
	err = fmt.Errorf("the server answered %d %s", status, http.StatusText(status))
	if passing(status) {
		err = UnavailableError{err}
	}
	return response, nil, err
}

// clean makes a server's words fit for a status.
func (c *promClient) clean(text string) string {
	const most = 400
	text = strings.Join(strings.Fields(c.secrets.Replace(text)), " ")
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "..."
	}
	return text
}

type boundedTransport struct{ http.RoundTripper }

func (t boundedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.RoundTripper.RoundTrip(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReplyBytes)
	}
	return response, err
}
