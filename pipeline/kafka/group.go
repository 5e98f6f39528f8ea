package kafka

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	kafkago "github.com/segmentio/kafka-go"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	// fetchBudget is shared among a worker's partitions, so that its memory does not
	// grow with their number.
	fetchBudget = 8 << 20
	minFetch    = 64 << 10
	maxFetch    = 2 << 20

	leaveTimeout = 2 * time.Second
)

// A Group is a [delivery.Input]: this worker's share of a consumer group. A new
// group starts at the oldest record.
type Group struct {
	*cluster
	id      string
	session time.Duration
	log     zerolog.Logger
}

// NewGroup makes no connection. A worker that dies keeps its partitions for the
// length of a session.
func NewGroup(cfg Config, id string, session time.Duration, log zerolog.Logger) *Group {
	return &Group{newCluster(cfg), id, session, log}
}

// Run implements [delivery.Input]. A call of Consume that fails makes the worker
// rejoin, and read again from what was committed.
func (g *Group) Run(ctx context.Context, consumer delivery.Consumer) error {
	group, err := kafkago.NewConsumerGroup(kafkago.ConsumerGroupConfig{
		ID: g.id, Brokers: g.cfg.Brokers, Topics: g.cfg.Topics,
		Dialer:         &kafkago.Dialer{ClientID: clientID, Timeout: dialTimeout, DialFunc: g.cfg.dial, SASLMechanism: g.cfg.SASL},
		SessionTimeout: g.session, HeartbeatInterval: min(g.session/6, time.Second), JoinGroupBackoff: time.Second,
		StartOffset: kafkago.FirstOffset, WatchPartitionChanges: true,
	})
	if err != nil {
		return err
	}
	var running sync.WaitGroup
	for ctx.Err() == nil {
		generation, err := group.Next(ctx)
		if err == nil {
			g.start(generation, &running, consumer)
		} else if ctx.Err() == nil && !errors.Is(err, kafkago.RebalanceInProgress) {
			consumer.InputFailed(fmt.Errorf("cannot join group %s: %w", g.id, explain(strings.Join(g.cfg.Topics, ","), err)))
		}
	}
	// Close ends the generation, waits for its consumers and leaves the group. It
	// can also hang in a join, which is not worth waiting for.
	left := make(chan error, 1)
	go func() { left <- group.Close() }()
	running.Wait()
	select {
	case err = <-left:
	case <-time.After(leaveTimeout):
	}
	return err
}

func (g *Group) start(generation *kafkago.Generation, running *sync.WaitGroup, consumer delivery.Consumer) {
	count := 0
	for _, assignments := range generation.Assignments {
		count += len(assignments)
	}
	g.log.Info().Str("group", g.id).Int("partitions", count).Msg("joined the consumer group")
	for topic, assignments := range generation.Assignments {
		for _, assignment := range assignments {
			p := &partition{
				cluster: g.cluster, generation: generation, topic: topic, id: assignment.ID,
				start: assignment.Offset, next: assignment.Offset,
				fetchBytes: min(max(fetchBudget/count, minFetch), maxFetch), ask: 1,
			}
			running.Add(1)
			generation.Start(func(ctx context.Context) {
				defer running.Done()
				if err := consumer.Consume(ctx, p); err != nil {
					g.log.Warn().Err(err).Str("topic", topic).Int("partition", p.id).
						Msg("gave up a partition; what was not committed will be read again")
				}
			})
		}
	}
}
