package connect

import (
	"context"
	"errors"
	"strings"

	"github.com/traceveil/traceveil/internal/vault"
)

// A Vault is an opened store.
type Vault struct {
	Endpoint
	Store  vault.Store
	Remote bool
}

// Vault opens a folder, or s3://endpoint/bucket[/folder].
func (o Options) Vault(text string) (Vault, error) {
	l, err := parse(text)
	if err != nil {
		return Vault{}, err
	}
	v := Vault{Endpoint: Endpoint{Name: l.name(), Prepare: nothing}, Remote: l.Scheme != ""}
	switch l.Scheme {
	case "":
		v.Store, err = vault.OpenFolder(l.Path)
	case "s3":
		var bucket *vault.Bucket
		bucket, err = o.bucket(l)
		v.Store, v.Prepare = bucket, bucket.Create
	default:
		err = errors.New("a vault is a folder or s3://endpoint/bucket")
	}
	v.Check = func(ctx context.Context) error { return vault.Probe(ctx, v.Store) }
	return v, l.finish(err)
}

func (o Options) bucket(l location) (_ *vault.Bucket, err error) {
	cfg := vault.S3Config{Endpoint: l.Host, Region: l.take("region", "")}
	cfg.Bucket, cfg.Prefix, _ = strings.Cut(strings.TrimPrefix(l.Path, "/"), "/")
	if l.User != nil {
		cfg.AccessKey = l.User.Username()
		cfg.SecretKey, _ = l.User.Password()
	}
	if cfg.IAM, err = l.takeBool("iam", false); err != nil {
		return nil, err
	}
	if cfg.TLS, err = o.optionalTLS(l); err != nil {
		return nil, err
	}
	return vault.OpenBucket(cfg)
}
