package kafka

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	kafkago "github.com/segmentio/kafka-go"
)

// Forever is the retention of a topic that deletes nothing by age.
const Forever = time.Duration(math.MaxInt64)

const sampleSize = 100 // newest records looked at in each partition

// A Report says how safely an input topic holds raw records.
type Report struct {
	Topic string
	// Retention is how long a record stays. Kafka deletes whole segments, so on a
	// quiet topic it may stay for Segment longer.
	Retention, Segment time.Duration
	Sampled, Unkeyed   int
}

// Inspect reports on each topic. It joins no group and commits nothing.
func (g *Group) Inspect(ctx context.Context) ([]Report, error) {
	reports := make([]Report, len(g.cfg.Topics))
	for i, topic := range g.cfg.Topics {
		reports[i].Topic = topic
		if err := g.sample(ctx, &reports[i]); err != nil {
			return nil, err
		}
		if err := g.describe(ctx, &reports[i]); err != nil {
			return nil, explain(topic, err)
		}
	}
	return reports, nil
}

func (g *Group) describe(ctx context.Context, report *Report) error {
	response, err := g.client.DescribeConfigs(ctx, &kafkago.DescribeConfigsRequest{
		Resources: []kafkago.DescribeConfigRequestResource{{
			ResourceType: kafkago.ResourceTypeTopic, ResourceName: report.Topic,
			ConfigNames: []string{"retention.ms", "segment.ms", "cleanup.policy"},
		}},
	})
	if err != nil {
		return err
	}
	settings := map[string]string{}
	for _, resource := range response.Resources {
		if resource.Error != nil {
			return resource.Error
		}
		for _, entry := range resource.ConfigEntries {
			settings[entry.ConfigName] = entry.ConfigValue
		}
	}
	report.Retention, report.Segment = milliseconds(settings["retention.ms"]), milliseconds(settings["segment.ms"])
	if !strings.Contains(settings["cleanup.policy"], "delete") {
		report.Retention = Forever
	}
	return nil
}

func milliseconds(setting string) time.Duration {
	n, err := strconv.ParseInt(setting, 10, 64)
	if err != nil || n < 0 || n > Forever.Milliseconds() {
		return Forever
	}
	return time.Duration(n) * time.Millisecond
}

func (g *Group) sample(ctx context.Context, report *Report) error {
	count, err := g.partitions(ctx, report.Topic)
	if err != nil {
		return err
	}
	for id := range count {
		first, end, err := g.bounds(ctx, report.Topic, id)
		if err != nil {
			return err
		}
		if first == end {
			continue
		}
		p := partition{cluster: g.cluster, topic: report.Topic, id: id, next: max(first, end-sampleSize), fetchBytes: maxFetch, ask: maxFetch}
		batch, err := p.Next(ctx)
		if err != nil {
			return err
		}
		for _, message := range batch.Messages {
			report.Sampled++
			if len(message.Key) == 0 {
				report.Unkeyed++
			}
		}
	}
	return nil
}
