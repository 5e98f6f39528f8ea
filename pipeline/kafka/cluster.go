// Package kafka reads raw records from Kafka as a consumer group, and writes
// sanitized ones back.
//
// It uses kafka-go's ConsumerGroup and Client rather than its Reader and Writer.
// A Reader hides rebalances and bounds its queue in messages, not bytes; a Writer
// waits to fill batches that the caller has already made.
package kafka

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"github.com/segmentio/kafka-go/sasl/plain"
	"github.com/segmentio/kafka-go/sasl/scram"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	clientID    = "traceveil"
	dialTimeout = 5 * time.Second
	callTimeout = 15 * time.Second
)

// ErrNoTopic means that a topic does not exist.
var ErrNoTopic = errors.New("no such topic")

// Config says how to reach a cluster, and which of its topics are used.
type Config struct {
	Brokers []string
	Topics  []string
	// Without TLS only brokers on this machine are reached, unless Plaintext is set.
	TLS       *tls.Config
	Plaintext bool
	SASL      sasl.Mechanism // nil means none; see [SASL]
}

// SASL returns the mechanism with this name: plain, scram-sha-256 or scram-sha-512.
func SASL(name, user, password string) (mechanism sasl.Mechanism, err error) {
	switch name {
	case "plain":
		return plain.Mechanism{Username: user, Password: password}, nil
	case "scram-sha-256":
		mechanism, err = scram.Mechanism(scram.SHA256, user, password)
	case "scram-sha-512":
		mechanism, err = scram.Mechanism(scram.SHA512, user, password)
	default:
		return nil, fmt.Errorf("unknown SASL mechanism %q (choose from plain, scram-sha-256, scram-sha-512)", name)
	}
	if err != nil { // the library's message quotes the password
		return nil, errors.New("the Kafka user or password has a character that SCRAM does not allow")
	}
	return mechanism, nil
}

type cluster struct {
	cfg       Config
	transport *kafkago.Transport
	client    *kafkago.Client
}

func newCluster(cfg Config) *cluster {
	transport := &kafkago.Transport{
		ClientID: clientID, DialTimeout: dialTimeout, Dial: cfg.dial, SASL: cfg.SASL,
		MetadataTopics: cfg.Topics, MetadataTTL: 3 * time.Second,
	}
	return &cluster{cfg, transport, &kafkago.Client{Addr: kafkago.TCP(cfg.Brokers...), Timeout: callTimeout, Transport: transport}}
}

// Close releases the connections.
func (c *cluster) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}

// partitions returns how many partitions a topic has.
func (c *cluster) partitions(ctx context.Context, topic string) (int, error) {
	response, err := c.client.Metadata(ctx, &kafkago.MetadataRequest{Topics: []string{topic}})
	if err == nil && len(response.Topics) == 1 {
		if err = response.Topics[0].Error; err == nil && len(response.Topics[0].Partitions) > 0 {
			return len(response.Topics[0].Partitions), nil
		}
	}
	if err == nil || errors.Is(err, kafkago.UnknownTopicOrPartition) {
		err = ErrNoTopic
	}
	return 0, explain(topic, err)
}

// Check confirms that the cluster answers and that every topic exists.
func (c *cluster) Check(ctx context.Context) error {
	for _, topic := range c.cfg.Topics {
		if _, err := c.partitions(ctx, topic); err != nil {
			return err
		}
	}
	return nil
}

// bounds returns a partition's oldest offset, and the one after its newest.
func (c *cluster) bounds(ctx context.Context, topic string, partition int) (first, end int64, err error) {
	response, err := c.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{
		Topics: map[string][]kafkago.OffsetRequest{topic: {kafkago.FirstOffsetOf(partition), kafkago.LastOffsetOf(partition)}},
	})
	if err != nil {
		return 0, 0, explain(topic, err)
	}
	for _, offsets := range response.Topics[topic] {
		if offsets.Partition == partition {
			return offsets.FirstOffset, offsets.LastOffset, explain(topic, offsets.Error)
		}
	}
	return 0, 0, explain(topic, ErrNoTopic)
}

func explain(topic string, err error) error {
	if err == nil {
		return nil
	}
	switch code, _ := errors.AsType[kafkago.Error](err); code {
	case kafkago.SASLAuthenticationFailed, kafkago.UnsupportedSASLMechanism, kafkago.IllegalSASLState,
		kafkago.TopicAuthorizationFailed, kafkago.GroupAuthorizationFailed:
		err = fmt.Errorf("%w: %s", delivery.ErrDenied, code.Title())
	}
	return fmt.Errorf("topic %s: %w", topic, err)
}
