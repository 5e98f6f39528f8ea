package service

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/traceveil/traceveil/pipeline"
)

// No label takes its value from a trace: all come from the configuration or from
// closed vocabularies.
type metrics struct {
	registry *prometheus.Registry

	records, bytes, findings, flags         *prometheus.CounterVec
	published, setAside, rejected, failures *prometheus.CounterVec
	reloads                                 *prometheus.CounterVec
	lost                                    prometheus.Counter
	latency                                 prometheus.Histogram
	lag, policy                             *prometheus.GaugeVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("traceveil_", registry))
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		return add.NewCounterVec(prometheus.CounterOpts{Name: name + "_total", Help: help}, labels)
	}
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return add.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		registry:  registry,
		records:   counter("records", "Records finished, by input and by outcome: publish, flag, hold or unprocessed.", "input", "outcome"),
		bytes:     counter("bytes", "Raw bytes of the records finished.", "input"),
		findings:  counter("findings", "Removals made.", "kind", "tier"),
		flags:     counter("flags", "Reasons given for review.", "reason"),
		published: counter("published", "Messages that a destination acknowledged.", "to"),
		setAside:  counter("set_aside", "Records that a destination refused, and that lie in the vault instead.", "to"),
		rejected:  counter("rejected_items", "Spans and log records that a destination acknowledged but dropped.", "to"),
		failures:  counter("failures", "Failed calls, by what failed.", "what"),
		reloads:   counter("reloads", "Reloads of the rules, policy and skills, by result: ok or failed.", "result"),
		lost:      counter("lost_records", "Records that the input's retention deleted before they were read.").WithLabelValues(),
		lag:       gauge("lag_records", "Records in a partition past the committed offset.", "partition"),
		policy:    gauge("policy_info", "The policy in use.", "version", "level"),
		latency: add.NewHistogram(prometheus.HistogramOpts{
			Name: "latency_seconds", Help: "Time from a record's arrival at the input to its last acknowledgement.",
			Buckets: []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60, 600},
		}),
	}
	// An alert on an increase would miss the first event of a series that began with it.
	m.failures.WithLabelValues("memory")
	m.failures.WithLabelValues("langfuse")
	m.reloads.WithLabelValues("failed")
	return m
}

func (m *metrics) count(input string, size int, result *pipeline.Result) {
	t := tally{metrics: m}
	t.count(input, size, result)
	t.flush()
}

// A tally adds up a run of records with the same labels, since looking those up is slow.
type tally struct {
	*metrics
	input, outcome string
	n, size        int
}

func (t *tally) flush() {
	if t.n > 0 {
		t.records.WithLabelValues(t.input, t.outcome).Add(float64(t.n))
		t.bytes.WithLabelValues(t.input).Add(float64(t.size))
	}
}

func (t *tally) count(input string, size int, result *pipeline.Result) {
	outcome := string(result.Route)
	if result.Err != nil {
		outcome = "unprocessed"
	}
	if input != t.input || outcome != t.outcome {
		t.flush()
		*t = tally{metrics: t.metrics, input: input, outcome: outcome}
	}
	t.n, t.size = t.n+1, t.size+size
	for _, removal := range result.Removals {
		t.findings.WithLabelValues(removal.Kind, string(removal.Tier)).Inc()
	}
	for _, reason := range result.Reasons {
		t.flags.WithLabelValues(reason).Inc()
	}
}

// Metrics serves the Prometheus metrics.
func (s *Service) Metrics() http.Handler {
	return promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})
}

// CountFailure counts a failure outside the service, such as in a listener.
func (s *Service) CountFailure(what string) { s.metrics.failures.WithLabelValues(what).Inc() }
