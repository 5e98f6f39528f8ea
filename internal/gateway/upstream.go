package gateway

import (
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// NewTransport returns a transport that keeps connections for many conversations at once.
func NewTransport(config *tls.Config) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig, transport.MaxIdleConns, transport.MaxIdleConnsPerHost = config, 512, 512
	return transport
}

// Only these headers cross the gateway. Others can hold cookies, addresses and users' names.
var (
	requestHeaders = []string{"Accept", "User-Agent", "Anthropic-Version", "Anthropic-Beta", "Openai-Beta"}
	keyHeaders     = []string{"Authorization", "X-Api-Key", "Api-Key", "Openai-Organization", "Openai-Project"}
	replyHeaders   = []string{"Retry-After", "X-Should-Retry", "X-Request-Id", "Request-Id", "X-Ratelimit-", "Anthropic-Ratelimit-"}
)

// send makes the upstream call, which ends when the client hangs up. It follows no redirect.
func (x *exchange) send(body io.Reader) (*http.Response, error) {
	target := x.upstream.JoinPath(x.r.URL.Path)
	query := target.Query()
	for _, name := range []string{"beta", "api-version", "limit", "after_id", "before_id"} {
		if value := x.r.URL.Query().Get(name); value != "" && isIdentifier(value) {
			query.Set(name, value)
		}
	}
	target.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(x.ctx, x.r.Method, target.String(), body)
	if err != nil {
		return nil, err
	}
	x.setHeaders(request.Header)
	response, err := x.Transport.RoundTrip(request)
	if err != nil {
		if failed, ok := errors.AsType[*url.Error](err); ok {
			err = failed.Err
		}
		if x.ctx.Err() == nil {
			x.Log.Warn().Err(err).Msg("the upstream did not answer")
		}
		return nil, badUpstream("the upstream did not answer")
	}
	for name, values := range response.Header {
		for _, prefix := range replyHeaders {
			if strings.HasPrefix(name, prefix) {
				x.w.Header()[name] = values
			}
		}
	}
	return response, nil
}

func (x *exchange) setHeaders(header http.Header) {
	pass := func(names []string) {
		for _, name := range names {
			if values := x.r.Header[name]; values != nil {
				header[name] = values
			}
		}
	}
	pass(requestHeaders)
	header.Set("Content-Type", "application/json")
	switch {
	case x.UpstreamKey != "" && x.protocol == messages:
		header.Set("X-Api-Key", x.UpstreamKey)
	case x.UpstreamKey != "":
		header.Set("Authorization", "Bearer "+x.UpstreamKey)
	case x.caller.hasOwnKey:
		pass(keyHeaders)
	}
}

// forward sends the protected body, and passes on the reply.
func (x *exchange) forward() error {
	response, err := x.send(strings.NewReader(x.sent))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := x.saved(); err != nil {
		return err
	}
	return x.relay(response)
}

// listModels passes on a request that has no content.
func (x *exchange) listModels() error {
	if model := x.r.PathValue("model"); !isIdentifier(model) || strings.Contains(model, "..") {
		return errUnknownEndpoint
	}
	response, err := x.send(nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	x.table = emptyTable
	return x.relay(response)
}

func (x *exchange) relay(response *http.Response) error {
	status := response.StatusCode
	x.strict = x.isStrict()
	if status == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return x.relayStream(response.Body)
	}
	if status == http.StatusUnauthorized && x.UpstreamKey != "" { // its message may quote the key
		return badUpstream("the upstream refused the gateway's key")
	}
	data, err := readAll(response.Body, response.ContentLength)
	if err != nil {
		return badUpstream("the upstream's reply is cut short, or is larger than 32 MiB")
	}
	body, err := parse(data)
	switch {
	case (err != nil || !body.isObject()) && status >= http.StatusBadRequest:
		return &refusal{status: status, code: "bad_upstream", message: "the upstream failed, with a reply that is not JSON"}
	case err != nil || !body.isObject() || status/100 == 3:
		return badUpstream("the upstream's reply is a redirect, or is not a JSON object")
	}
	if x.Config.Public {
		if newCurtain(x).strip(body); status >= http.StatusBadRequest && body.get("error") == nil {
			return &refusal{status: status, code: "bad_upstream", message: "the upstream failed"}
		}
	}
	if err := errors.Join(x.remember(body), x.visit(body)); err != nil {
		return err
	}
	return x.respond(status, body.String())
}
