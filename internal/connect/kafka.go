package connect

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/rs/zerolog"
	kafkago "github.com/segmentio/kafka-go"

	"github.com/traceveil/traceveil/pipeline/kafka"
)

// checkName applies Kafka's rule for topics. Groups are held to it too, since both
// become folders in the vault.
func checkName(what, name string) error {
	if legal, _ := regexp.MatchString(`^[\w.-]{1,249}$`, name); !legal || strings.Trim(name, ".") == "" {
		return fmt.Errorf("%s %q is not a name of letters, digits, '.', '_' and '-' (expected kafka://broker:9092/topic)", what, name)
	}
	return nil
}

func (o Options) kafka(l location, topics []string) (cfg kafka.Config, err error) {
	cfg.Topics = topics
	for _, topic := range topics {
		if err := checkName("topic", topic); err != nil {
			return cfg, err
		}
	}
	for broker := range strings.SplitSeq(l.Host, ",") {
		cfg.Brokers = append(cfg.Brokers, kafkago.TCP(broker).String()) // adds the default port
	}
	asked := l.options.Has("tls")
	if cfg.TLS, err = o.optionalTLS(l); err != nil {
		return cfg, err
	}
	cfg.Plaintext = asked && cfg.TLS == nil
	user, password := o.KafkaUser, o.KafkaPassword
	if l.User != nil {
		user = l.User.Username()
		if own, ok := l.User.Password(); ok {
			password = own
		}
	}
	if user != "" {
		cfg.SASL, err = kafka.SASL(strings.ToLower(l.take("sasl", "scram-sha-512")), user, password)
	} else if l.options.Has("sasl") {
		err = errors.New("SASL needs --kafka-user and TRACEVEIL_KAFKA_PASSWORD")
	}
	return cfg, err
}

func (o Options) kafkaGroup(l location, log zerolog.Logger) (*kafka.Group, error) {
	cfg, err := o.kafka(l, l.topics())
	if err != nil {
		return nil, err
	}
	session, err := time.ParseDuration(l.take("session", "10s"))
	if err != nil || session < time.Second {
		return nil, errors.New("session must be a duration of at least 1s")
	}
	group := l.take("group", "traceveil-"+cfg.Topics[0])
	return kafka.NewGroup(cfg, group, session, log), checkName("group", group)
}

func (l location) topics() []string { return strings.Split(strings.TrimPrefix(l.Path, "/"), ",") }

func (o Options) kafkaWriter(l location, encoding kafka.Encoding) (*kafka.Writer, []string, error) {
	topics := []string{strings.TrimPrefix(l.Path, "/")}
	if logs := l.take("logs", ""); logs != "" {
		topics = append(topics, logs)
	}
	cfg, err := o.kafka(l, topics)
	if err != nil {
		return nil, nil, err
	}
	if encoding, err = l.takeEncoding(encoding); err != nil {
		return nil, nil, err
	}
	var compression kafkago.Compression
	if compression.UnmarshalText([]byte(l.take("compression", "none"))) != nil {
		return nil, nil, errors.New("compression must be none, gzip, snappy, lz4 or zstd")
	}
	return kafka.NewWriter(cfg, encoding, compression), topics, nil
}

func (l location) takeEncoding(otherwise kafka.Encoding) (kafka.Encoding, error) {
	encoding := kafka.Encoding(l.take("encoding", string(otherwise)))
	if encoding != otherwise && encoding != kafka.OTLPProto && encoding != kafka.OTLPJSON {
		return "", fmt.Errorf("encoding must be %s or %s", kafka.OTLPProto, kafka.OTLPJSON)
	}
	return encoding, nil
}
