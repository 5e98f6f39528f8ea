package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/connect"
	"github.com/traceveil/traceveil/internal/console"
	"github.com/traceveil/traceveil/internal/plain"
)

// A consoleClient calls the API of a running console.
type consoleClient struct{ address, data string }

func (c *consoleClient) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&c.address, "console", "", "the console's `ADDRESS` or URL (default: that of the console on --data)")
	flags.StringVar(&c.data, "data", defaultData, "the console's data `FOLDER`, which holds the local admin's credential")
	markPaths(flags, "data")
}

// isOwn reports whether the console is the one that runs on --data.
func (c *consoleClient) isOwn() bool { return c.address == "" || c.address == consoleOff }

// base takes an address beyond loopback to mean HTTPS, so that no secret goes out in the clear unasked.
func (c *consoleClient) base() string {
	address := c.address
	if c.isOwn() {
		announced, _ := readLine(filepath.Join(c.data, urlFile))
		address = cmp.Or(announced, defaultConsole)
	}
	switch address = reachable(address); {
	case strings.Contains(address, "://"):
		return strings.TrimSuffix(address, "/")
	case connect.IsLoopback(address):
		return "http://" + address
	}
	return "https://" + address
}

// send returns a response of 200, which the caller must close, or else the console's error.
func (c *consoleClient) send(ctx context.Context, method, path, bearer string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.base()+path, body)
	if err != nil {
		return nil, usageError{errors.New("--console is neither an address nor a URL")}
	}
	if bearer != "" {
		request.Header.Set("Authorization", "Bearer "+bearer)
	}
	client := http.DefaultClient
	if c.isOwn() && connect.IsLoopback(request.URL.Host) {
		// Its certificate names how others reach it. Loopback is trusted without TLS too.
		client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}}
	}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("no console answers at %s (%w); `traceveil run` or `traceveil console` starts one", request.URL.Host, failure.Err)
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	defer response.Body.Close()
	failure := console.Failure{Error: request.URL.Host + " answered " + response.Status + "; is it the console?"}
	_ = json.NewDecoder(response.Body).Decode(&failure)
	if err = errors.New(plain.Line(failure.Error)); response.StatusCode == http.StatusBadRequest {
		return nil, usageError{err}
	}
	return nil, err
}

// call makes a request as the local admin.
func (c *consoleClient) call(ctx context.Context, name string, call console.Call, answer any) error {
	// A console that is starting answers only once it has written the credential.
	ready, err := c.send(ctx, http.MethodGet, "/healthz", "", nil)
	if err != nil {
		return err
	}
	defer ready.Body.Close()
	secret, err := readLine(filepath.Join(c.data, secretFile))
	if err != nil {
		return usageError{fmt.Errorf("--data must be the console's data folder: %w", err)}
	}
	body, err := json.Marshal(call)
	if err != nil {
		return usageError{err}
	}
	response, err := c.send(ctx, http.MethodPost, "/api/v1/"+name, secret, bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return json.NewDecoder(response.Body).Decode(answer)
}

// change makes a call that acts on many records, and reports on it.
func (c *consoleClient) change(cmd *cobra.Command, name, verb string, call console.Call) error {
	if err := need(cmd, "reason"); err != nil {
		return err
	}
	var outcome access.Outcome
	if err := c.call(cmd.Context(), name, call, &outcome); err != nil {
		return err
	}
	if outcome.Records == 0 || len(outcome.Damaged) > 0 {
		return errors.New(plain.Line(outcome.Summary(verb)))
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), outcome.Summary(verb))
	return err
}
