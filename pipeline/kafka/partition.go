package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"

	"github.com/traceveil/traceveil/pipeline/delivery"
)

const (
	fetchWait = 500 * time.Millisecond
	// pace is the least time between fetches that have caught up. It trades that
	// much latency for packs of more than one record.
	pace = 40 * time.Millisecond
)

// A partition is a [delivery.Resumable] source, for one generation of the group.
type partition struct {
	*cluster
	generation *kafkago.Generation
	topic      string
	id         int
	fetchBytes int   // what a batch should hold once decompressed
	ask        int   // the compressed size that has lately yielded that much
	count      int   // of messages in the last batch
	start      int64 // negative until the group first commits
	next       int64
	resume     time.Time // no fetch before this
}

// Place implements [delivery.Resumable].
func (p *partition) Place() (string, int64) {
	return fmt.Sprintf("kafka/%s/%s/%d", p.generation.GroupID, p.topic, p.id), max(p.start, 0)
}

// Commit fails once another worker owns the partition.
func (p *partition) Commit(_ context.Context, position int64) error {
	return explain(p.topic, p.generation.CommitOffsets(map[string]map[int]int64{p.topic: {p.id: position}}))
}

// End implements [delivery.Resumable].
func (p *partition) End(ctx context.Context) (int64, error) {
	_, end, err := p.bounds(ctx, p.topic, p.id)
	return end, err
}

// Next implements [delivery.Source].
func (p *partition) Next(ctx context.Context) (delivery.Batch, error) {
	if p.next < 0 {
		return p.rewind(ctx)
	}
	select {
	case <-time.After(time.Until(p.resume)):
	case <-ctx.Done():
		return delivery.Batch{}, ctx.Err()
	}
	batch := delivery.Batch{Messages: make([]delivery.Message, 0, p.count+p.count/8), Next: p.next}
	// Fetching again costs far less than shipping a small batch.
	for total := 0; total < p.fetchBytes/4 && !batch.CaughtUp; {
		size, err := p.fetch(ctx, &batch)
		if errors.Is(err, kafkago.OffsetOutOfRange) {
			return p.rewind(ctx)
		}
		if err != nil {
			return delivery.Batch{}, explain(p.topic, err)
		}
		if total += size; size == 0 {
			break
		}
	}
	if p.next, p.count = batch.Next, len(batch.Messages); p.count > 0 && batch.CaughtUp {
		p.resume = time.Now().Add(pace)
	}
	return batch, nil
}

// fetch adds to a batch, and returns how many bytes that was.
//
// It also sizes the next fetch. Brokers count compressed bytes, and traces compress
// tenfold or more, so the size follows what arrives. It starts at one byte, for which
// a broker sends one record batch.
func (p *partition) fetch(ctx context.Context, batch *delivery.Batch) (size int, err error) {
	response, err := p.client.Fetch(ctx, &kafkago.FetchRequest{
		Topic: p.topic, Partition: p.id, Offset: batch.Next, MinBytes: 1, MaxBytes: int64(p.ask), MaxWait: fetchWait,
	})
	if err != nil {
		return 0, err
	}
	before := len(batch.Messages)
	if err := errors.Join(response.Error, p.read(response.Records, batch)); err != nil {
		return 0, err
	}
	for _, message := range batch.Messages[before:] {
		size += len(message.Data) + recordOverhead
	}
	if batch.CaughtUp = batch.Next >= response.HighWatermark; size > p.fetchBytes || size > 0 && !batch.CaughtUp {
		p.ask = max(min(p.ask*p.fetchBytes/size, 8*p.ask, p.fetchBytes), 1)
	}
	return size, nil
}

// rewind moves to the oldest record: at first, after retention deleted unread
// records, or after the topic was made anew.
func (p *partition) rewind(ctx context.Context) (delivery.Batch, error) {
	first, _, err := p.bounds(ctx, p.topic, p.id)
	if err != nil {
		return delivery.Batch{}, err
	}
	batch := delivery.Batch{Next: first}
	if p.next >= 0 {
		batch.Lost = max(first-p.next, 0)
	}
	p.next = first
	return batch, nil
}

// read skips transaction markers, which only move the position.
func (p *partition) read(records kafkago.RecordReader, batch *delivery.Batch) error {
	from := batch.Next
	stream, ok := records.(*protocol.RecordStream)
	if !ok || len(stream.Records) == 0 {
		return nil
	}
	origin := "kafka://" + p.topic + "/" + strconv.Itoa(p.id) + "/"
	for _, reader := range stream.Records {
		_, control := reader.(*protocol.ControlBatch)
		for {
			record, err := reader.ReadRecord()
			if errors.Is(err, io.EOF) {
				break
			}
			if err != nil {
				return err
			}
			message, err := p.message(record, origin)
			if err != nil {
				return err
			}
			if record.Offset >= from && !control { // a record batch may begin before the offset asked for
				batch.Messages = append(batch.Messages, message)
			}
			batch.Next = max(batch.Next, record.Offset+1)
		}
	}
	// The broker sent the batch that covers this offset. If nothing there is at or
	// after it, compaction removed the record.
	batch.Next = max(batch.Next, from+1)
	return nil
}

func (p *partition) message(record *kafkago.Record, origin string) (delivery.Message, error) {
	key, keyErr := take(record.Key)
	data, dataErr := take(record.Value)
	message := delivery.Message{
		Data: data, Key: key, Partition: p.id,
		Origin: origin + strconv.FormatInt(record.Offset, 10), Position: record.Offset, Time: record.Time,
	}
	if now := time.Now(); record.Time.After(now) || record.Time.Unix() <= 0 { // a producer may write any number
		message.Time = now
	}
	for _, header := range record.Headers {
		message.Headers = append(message.Headers, delivery.Header{Name: header.Key, Value: header.Value})
	}
	return message, errors.Join(keyErr, dataErr)
}

// take copies bytes out of kafka-go's pool. Null stays nil.
func take(bytes kafkago.Bytes) ([]byte, error) {
	if bytes == nil {
		return nil, nil
	}
	defer bytes.Close()
	return kafkago.ReadAll(bytes)
}
