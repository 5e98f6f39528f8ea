package gateway

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"github.com/traceveil/traceveil/internal/surrogate"
	"github.com/traceveil/traceveil/pipeline"
	"github.com/traceveil/traceveil/trace"
)

// A conversation says where an exchange's surrogates come from and go to.
//
// A named one has a single table, which its sub-agents share. Any other is known
// by its history: each request takes over the table of the earlier request that it
// resends. A table therefore never holds a value that its request did not bring,
// even when two conversations start alike.
type conversation struct {
	table    *surrogate.Table // not to be changed
	id       tableID
	named    bool
	replaces *tableID
}

// conversationHeaders are how Traceveil's users, Claude Code, Codex and other clients name a conversation.
var conversationHeaders = []string{"Traceveil-Conversation", "X-Claude-Code-Session-Id", "Session-Id", "Session_id", "X-Session-Id", "X-Conversation-Id"}

func (x *exchange) conversationName() string {
	for _, header := range conversationHeaders {
		if name := x.r.Header.Get(header); name != "" {
			return name
		}
	}
	metadata, stored := x.body.get("metadata"), x.body.get("conversation")
	return cmp.Or(stored.text(), stored.str("id"), metadata.str("conversation_id"), metadata.str("session_id"), metadata.str("thread_id"))
}

// tableID names a table. No caller can name another's.
func (x *exchange) tableID(parts ...string) tableID {
	return x.hash(append([]string{"table", x.caller.scope}, parts...)...)
}

func (x *exchange) findConversation() (c conversation, err error) {
	if previous := x.body.str("previous_response_id"); previous != "" {
		if c.table, err = x.tables.get(x.tableID("response", previous)); err != nil {
			return c, err
		} else if c.table == nil {
			return c, &refusal{
				status: http.StatusBadRequest, code: "previous_response_not_found",
				message: "previous_response_id names no response that this caller got through the gateway, or it has expired",
			}
		}
	}
	if name := x.conversationName(); name != "" {
		c.id, c.named = x.tableID("named", name), true
		err = x.loadNamed(&c)
	} else {
		x.loadByHistory(&c)
	}
	if err == nil {
		x.outcome.Trace = x.traceID(c.table)
	}
	return c, err
}

func (x *exchange) loadNamed(c *conversation) error {
	table, err := x.tables.get(c.id)
	if c.table = cmp.Or(table, c.table); c.table == nil {
		seed := x.hash("seed", string(c.id[:]))
		c.table = surrogate.New(seed[:])
	}
	return err
}

func (x *exchange) loadByHistory(c *conversation) {
	user := cmp.Or(x.body.str("user"), x.body.str("safety_identifier"), x.body.get("metadata").str("user_id"))
	for i, prefix := range slices.Backward(x.request.prefixes) {
		id := x.tableID("history", user, string(prefix[:]))
		if i == len(x.request.prefixes)-1 {
			c.id = id
		}
		// The history is all here, so a table that cannot be read is made again.
		if table, _ := x.tables.get(id); table != nil {
			if c.table = table; id != c.id {
				c.replaces = &id
			}
			return
		}
	}
	if c.table == nil {
		// The seed leaves out the system prompt, so the choices outlast a change to it.
		opening := ""
		if i := slices.IndexFunc(x.request.values, func(v pipeline.Value) bool { return v.Role == trace.User }); i >= 0 {
			opening = x.request.parts[i].text()
		}
		seed := x.hash("seed", x.caller.scope, user, opening)
		c.table = surrogate.New(seed[:])
	}
}

// update lets change add to a copy of the conversation's table, which then takes
// its place. The copy is stored while the upstream works.
func (x *exchange) update(c conversation, change func(*surrogate.Table) error) error {
	unlock := func() {}
	if c.named {
		x.locks[c.id[0]].Lock()
		unlock = x.locks[c.id[0]].Unlock
		defer func() {
			if x.table == nil { // else the lock is held until the table is stored
				unlock()
			}
		}()
		if err := x.loadNamed(&c); err != nil { // a sub-agent may have added to it
			return err
		}
	}
	table := c.table.Clone()
	if err := change(table); err != nil {
		return err
	}
	x.table = table
	x.tables.put(c.id, table)
	done := make(chan error, 1)
	x.saved = sync.OnceValue(func() error { return <-done })
	go func() {
		defer unlock()
		var err error
		if table.Len() > 0 {
			err = x.tables.save(c.id, table)
		}
		if err == nil && c.replaces != nil {
			x.tables.delete(*c.replaces)
		}
		done <- err
	}()
	return nil
}

// remember stores the table under a response's id, for a request that names it as previous.
func (x *exchange) remember(response *node) error {
	if x.protocol != responses || x.remembered || response.str("id") == "" || x.body.get("store").is('f') {
		return nil
	}
	id := x.tableID("response", response.str("id"))
	x.tables.put(id, x.table)
	x.remembered = true
	return x.tables.save(id, x.table)
}
