package console

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/traceveil/traceveil/internal/access"
	"github.com/traceveil/traceveil/internal/audit"
	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
)

// DamagedHeader names a pack that holds more of a revealed trace and cannot be read.
const DamagedHeader = "Traceveil-Damaged"

// A Call is the body of a request to the admin API. Each route reads its own fields.
type Call struct {
	access.Request
	Token string    `json:"token,omitempty"` // an id or a secret
	Since time.Time `json:"since,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// Issued is the answer to a request for a token.
type Issued struct {
	access.Token
	Secret string `json:"secret"`
	// Absent says that the vault has no such trace so far.
	Absent bool `json:"absent,omitempty"`
}

// A Failure is the body of an API error.
type Failure struct {
	Error string `json:"error"`
}

func (c *Console) addAPI() {
	k, admin := c.Keeper, localAdmin()
	c.mux.HandleFunc("GET /api/v1/traces/{id...}", c.serveTrace)
	c.admin("tokens/issue", func(ctx context.Context, call Call) (any, error) {
		token, secret, err := k.Issue(ctx, admin, call.Request)
		if err != nil {
			return nil, err
		}
		held, err := k.Holds(ctx, strings.TrimSpace(call.Trace))
		return Issued{token, secret, !held && err == nil}, nil
	})
	c.admin("tokens/list", func(context.Context, Call) (any, error) { return k.Tokens(admin), nil })
	c.admin("tokens/approve", func(ctx context.Context, call Call) (any, error) { return k.Approve(ctx, admin, call.Token) })
	c.admin("tokens/revoke", func(ctx context.Context, call Call) (any, error) { return k.Revoke(ctx, admin, call.Token) })
	c.admin("audit/verify", func(ctx context.Context, _ Call) (any, error) { return k.Verify(ctx) })
	c.admin("erase", func(ctx context.Context, call Call) (any, error) { return k.Erase(ctx, admin, call.Trace, call.Reason) })
	c.admin("replay", func(ctx context.Context, call Call) (any, error) {
		return k.Replay(ctx, admin, call.Since, call.Until, call.Reason)
	})
	c.admin("link", func(ctx context.Context, _ Call) (any, error) {
		if c.OIDC.Issuer != "" {
			return nil, k.Refuse(ctx, audit.Entry{Event: "link", Actor: admin.Name}, "this console signs people in by OIDC")
		}
		return c.Link(), nil
	})
}

// admin adds a route for the holder of the local admin's credential.
func (c *Console) admin(name string, serve func(context.Context, Call) (any, error)) {
	c.mux.HandleFunc("POST /api/v1/"+name, func(w http.ResponseWriter, r *http.Request) {
		if secret := bearer(r); secret == "" || subtle.ConstantTimeCompare([]byte(secret), []byte(c.AdminSecret)) != 1 {
			c.fail(w, r, c.Keeper.Refuse(r.Context(), audit.Entry{Event: name, Actor: caller(r)}, "this is not the console's admin credential"))
			return
		}
		var call Call
		if json.NewDecoder(r.Body).Decode(&call) != nil {
			c.fail(w, r, errBadRequest)
			return
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // a replay takes as long as it takes
		answer, err := serve(r.Context(), call)
		if err != nil {
			c.fail(w, r, err)
			return
		}
		writeJSON(w, http.StatusOK, answer)
	})
}

// serveTrace answers with the records of a trace, each ending in a newline, and OTLP
// protobuf as JSON. With ?exact it adds and converts nothing.
func (c *Console) serveTrace(w http.ResponseWriter, r *http.Request) {
	revealed, err := c.Keeper.Reveal(r.Context(), caller(r), bearer(r), r.PathValue("id"))
	if err != nil {
		c.fail(w, r, err)
		return
	}
	exact := r.URL.Query().Has("exact")
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if exact {
		w.Header().Set("Content-Type", "application/octet-stream")
	}
	w.Header().Set("Traceveil-Level", string(revealed.Token.Level))
	w.Header().Set("Traceveil-Expires", revealed.Token.Expires.Format(time.RFC3339))
	for _, name := range revealed.Damaged {
		w.Header().Add(DamagedHeader, string(name))
	}
	for _, record := range revealed.Records {
		if format := otlp.Sniff(record); !exact && !format.JSON {
			record = otlp.Text(delivery.Message{Data: record, Format: format})
		}
		if _, _ = w.Write(record); !exact && len(record) > 0 && !bytes.HasSuffix(record, []byte("\n")) {
			_, _ = w.Write([]byte("\n"))
		}
	}
}

func (c *Console) fail(w http.ResponseWriter, r *http.Request, err error) {
	status := c.status(err)
	if status == http.StatusForbidden && bearer(r) == "" {
		w.Header().Set("WWW-Authenticate", "Bearer")
		status = http.StatusUnauthorized
	}
	writeJSON(w, status, Failure{err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func bearer(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

// caller names someone who has not signed in.
func caller(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return "client at " + host
}
