package kafka

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"

	kafkago "github.com/segmentio/kafka-go"

	"github.com/traceveil/traceveil/pipeline/delivery"
	"github.com/traceveil/traceveil/pipeline/otlp"
)

// RecordHeader carries the record id. The parts of a payload that was split by
// trace have the id followed by ".1", ".2" and so on.
const RecordHeader = "traceveil-record-id"

const (
	batchBytes     = 1_000_000 // just under a broker's default limit
	recordOverhead = 32
)

// An Encoding names how OTLP is written, as the OpenTelemetry Collector does.
type Encoding string

// The encodings.
const (
	AsReceived Encoding = ""
	OTLPProto  Encoding = "otlp_proto"
	OTLPJSON   Encoding = "otlp_json"
)

// A Writer is a [delivery.Sink]. It waits for all in-sync replicas.
type Writer struct {
	*cluster
	encoding    Encoding
	compression kafkago.Compression
	limit       atomic.Int64 // bytes in a batch; shrinks to fit the topic
}

// NewWriter makes no connection. It writes to cfg.Topics[0], but logs go to the
// last of cfg.Topics.
func NewWriter(cfg Config, encoding Encoding, compression kafkago.Compression) *Writer {
	w := &Writer{cluster: newCluster(cfg), encoding: encoding, compression: compression}
	w.limit.Store(batchBytes)
	return w
}

// Create makes the topics that do not exist, with the broker's defaults.
func (w *Writer) Create(ctx context.Context) error {
	for _, topic := range w.cfg.Topics {
		if _, err := w.partitions(ctx, topic); !errors.Is(err, ErrNoTopic) {
			if err != nil {
				return err
			}
			continue
		}
		response, err := w.client.CreateTopics(ctx, &kafkago.CreateTopicsRequest{
			Topics: []kafkago.TopicConfig{{Topic: topic, NumPartitions: -1, ReplicationFactor: -1}},
		})
		if err == nil {
			err = response.Errors[topic]
		}
		if err != nil && !errors.Is(err, kafkago.TopicAlreadyExists) {
			return fmt.Errorf("cannot create %w", explain(topic, err))
		}
	}
	return nil
}

// Check confirms that the cluster answers and that the topics exist.
func (w *Writer) Check(ctx context.Context) error {
	err := w.cluster.Check(ctx)
	if errors.Is(err, ErrNoTopic) {
		return fmt.Errorf("%w; make it, or else `run` will try to", err)
	}
	return err
}

type target struct {
	topic     string
	partition int
}

// An entry is a record for one partition, and the message that it came from.
type entry struct {
	message int
	size    int64
	key     []byte
	value   []byte
	headers []kafkago.Header
}

// Publish writes to all partitions at once, and to each in order.
func (w *Writer) Publish(ctx context.Context, messages []delivery.Message) (int, error) {
	queues, done, failure := w.place(ctx, messages)
	var mu sync.Mutex
	var wg sync.WaitGroup
	for to, queue := range queues {
		wg.Go(func() {
			at, err := w.drain(ctx, to, queue)
			mu.Lock()
			defer mu.Unlock()
			if err != nil && at < done {
				done, failure = at, err
			}
		})
	}
	wg.Wait()
	return done, failure
}

// place sorts messages into partitions, up to the first that it cannot place. It
// also stops after one that may be refused, so that no later one overtakes its notice.
func (w *Writer) place(ctx context.Context, messages []delivery.Message) (map[target][]entry, int, error) {
	queues, counts := map[target][]entry{}, map[string][]int{}
	for i, m := range messages {
		if w.encoding != AsReceived {
			var err error
			if m, err = otlp.Encode(m, w.encoding == OTLPJSON); err != nil {
				return queues, i, fmt.Errorf("%w: %w", delivery.ErrRefused, err)
			}
		}
		topic := w.cfg.Topics[0]
		if m.Format.Signal == delivery.Logs {
			topic = w.cfg.Topics[len(w.cfg.Topics)-1]
		}
		if counts[topic] == nil {
			n, err := w.partitions(ctx, topic)
			if err != nil {
				return queues, i, err
			}
			for partition := range n {
				counts[topic] = append(counts[topic], partition)
			}
		}
		large := false
		for _, e := range entries(i, m) {
			to := target{topic, choose(m, e.key, counts[topic])}
			queues[to] = append(queues[to], e)
			large = large || e.size > w.limit.Load()
		}
		if large {
			return queues, i + 1, nil
		}
	}
	return queues, len(messages), nil
}

// choose keeps an input partition together, or else places a key as Java clients do.
func choose(m delivery.Message, key []byte, partitions []int) int {
	if m.Partition != delivery.ByKey {
		return m.Partition % len(partitions)
	}
	if key == nil {
		key = []byte{} // one partition, and so in order; nil would be placed at random
	}
	return kafkago.Murmur2Balancer{}.Balance(kafkago.Message{Key: key}, partitions...)
}

// entries splits an OTLP payload that is placed by key into one record a trace.
func entries(index int, m delivery.Message) []entry {
	parts := []otlp.Part{{Data: m.Data}}
	if m.Format.OTLP() && m.Partition == delivery.ByKey {
		parts = otlp.SplitByTrace(m.Data, m.Format)
	}
	list := make([]entry, len(parts))
	for i, part := range parts {
		e := entry{message: index, key: m.Key, value: part.Data, headers: make([]kafkago.Header, 0, len(m.Headers)+1)}
		id := m.ID
		if len(parts) > 1 {
			id += "." + strconv.Itoa(i+1)
		}
		if part.Trace != "" {
			e.key = []byte(part.Trace)
		}
		e.size = int64(recordOverhead + len(e.key) + len(e.value) + len(RecordHeader) + len(id))
		for _, header := range m.Headers {
			if header.Name != RecordHeader {
				e.headers = append(e.headers, kafkago.Header{Key: header.Name, Value: header.Value})
				e.size += int64(len(header.Name) + len(header.Value) + 6)
			}
		}
		e.headers = append(e.headers, kafkago.Header{Key: RecordHeader, Value: []byte(id)})
		list[i] = e
	}
	return list
}

// drain writes a queue in batches. On failure it says which message it stopped at.
func (w *Writer) drain(ctx context.Context, to target, queue []entry) (int, error) {
	for len(queue) > 0 {
		n, size := 1, queue[0].size
		for ; n < len(queue) && size+queue[n].size <= w.limit.Load(); n++ {
			size += queue[n].size
		}
		err := w.produce(ctx, to, queue[:n], w.compression)
		if tooLarge(err) && n > 1 {
			w.limit.Store(min(w.limit.Load(), size/2))
			continue
		}
		if tooLarge(err) { // a topic's limit counts compressed bytes
			err = w.produce(ctx, to, queue[:1], kafkago.Zstd)
		}
		if tooLarge(err) {
			return queue[0].message, fmt.Errorf("%w: %d bytes is too large for topic %s", delivery.ErrRefused, size, to.topic)
		}
		if err != nil {
			return queue[0].message, explain(to.topic, err)
		}
		queue = queue[n:]
	}
	return 0, nil
}

func tooLarge(err error) bool {
	return errors.Is(err, kafkago.MessageSizeTooLarge) || errors.Is(err, kafkago.RecordListTooLarge)
}

func (w *Writer) produce(ctx context.Context, to target, batch []entry, compression kafkago.Compression) error {
	records := make([]kafkago.Record, len(batch))
	for i, e := range batch {
		records[i] = kafkago.Record{Key: kafkago.NewBytes(e.key), Value: kafkago.NewBytes(e.value), Headers: e.headers}
	}
	response, err := w.client.Produce(ctx, &kafkago.ProduceRequest{
		Topic: to.topic, Partition: to.partition, RequiredAcks: kafkago.RequireAll,
		Records: kafkago.NewRecordReader(records...), Compression: compression,
	})
	if err != nil {
		return err
	}
	return response.Error
}
