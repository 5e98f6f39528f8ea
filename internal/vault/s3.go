package vault

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// s3Timeout bounds one call; minio-go has no deadline of its own.
const s3Timeout = time.Minute

// S3Config says where a bucket is and how to reach it.
type S3Config struct {
	Endpoint string // host, or host:port
	Bucket   string
	Prefix   string      // a folder in the bucket; may be empty
	Region   string      // looked up when empty
	TLS      *tls.Config // nil means plain HTTP
	// When empty, these come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or
	// from their MINIO_ equivalents.
	AccessKey, SecretKey string
	// IAM takes credentials from the cloud's role for this workload instead. No
	// metadata service is called without it.
	IAM bool
}

// A Bucket is a [Store] in MinIO or any other S3 service. It makes plain calls
// only: no conditional writes, lifecycle rules or server-side encryption.
type Bucket struct {
	client       *minio.Client
	name, prefix string
}

// OpenBucket makes a client without calling the service.
func OpenBucket(cfg S3Config) (*Bucket, error) {
	if s3utils.CheckValidBucketName(cfg.Bucket) != nil {
		return nil, errors.New("no valid bucket name (expected s3://endpoint/bucket)")
	}
	given := credentials.Value{AccessKeyID: cfg.AccessKey, SecretAccessKey: cfg.SecretKey, SignerType: credentials.SignatureV4}
	creds := credentials.NewChainCredentials([]credentials.Provider{
		&credentials.Static{Value: given}, &credentials.EnvAWS{}, &credentials.EnvMinio{},
	})
	if cfg.IAM {
		creds = credentials.NewIAM("")
	}
	transport, err := minio.DefaultTransport(false)
	if err != nil {
		return nil, err
	}
	transport.TLSClientConfig = cfg.TLS
	client, err := minio.New(cfg.Endpoint, &minio.Options{
		Creds: creds, Secure: cfg.TLS != nil, Region: cfg.Region, Transport: transport,
		MaxRetries: 2, // callers retry, and say so in their logs
	})
	if err != nil {
		return nil, err
	}
	prefix := strings.TrimPrefix(strings.Trim(cfg.Prefix, "/")+"/", "/")
	return &Bucket{client, cfg.Bucket, prefix}, nil
}

// Create makes the bucket unless it exists.
func (b *Bucket) Create(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	exists, err := b.client.BucketExists(ctx, b.name)
	if err == nil && !exists {
		err = b.client.MakeBucket(ctx, b.name, minio.MakeBucketOptions{})
	}
	return b.explain("open", "", err)
}

// purge deletes the old versions in some folders, if the service says that it keeps any.
func (b *Bucket) purge(ctx context.Context, folders []string) error {
	ask, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	versioning, err := b.client.GetBucketVersioning(ask, b.name)
	if status := minio.ToErrorResponse(err).StatusCode; status/100 == 4 || status == http.StatusNotImplemented {
		return nil
	}
	if err != nil || !versioning.Enabled() && !versioning.Suspended() {
		return b.explain("ask about versioning in", "", err)
	}
	var old, markers []minio.ObjectInfo
	for _, folder := range folders {
		for info := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix + folder, Recursive: true, WithVersions: true}) {
			switch {
			case info.Err != nil:
				return b.explain("list the versions in", folder, info.Err)
			case info.IsDeleteMarker:
				markers = append(markers, info)
			case !info.IsLatest:
				old = append(old, info)
			}
		}
	}
	remove := func(info minio.ObjectInfo) error {
		return b.delete(ctx, strings.TrimPrefix(info.Key, b.prefix), info.VersionID)
	}
	if err := cmp.Or(ctx.Err(), several(old, remove)); err != nil {
		return err
	}
	return several(markers, remove) // last, since a marker hides the versions under it
}

// Put implements [Store].
func (b *Bucket) Put(ctx context.Context, key string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	// A known size and a seekable body keep minio-go from buffering, and let it retry.
	_, err := b.client.PutObject(ctx, b.name, b.prefix+key, bytes.NewReader(data), int64(len(data)),
		minio.PutObjectOptions{DisableMultipart: true})
	return b.explain("put", key, err)
}

// Get implements [Store].
func (b *Bucket) Get(ctx context.Context, key string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	object, err := b.client.GetObject(ctx, b.name, b.prefix+key, minio.GetObjectOptions{})
	if err != nil {
		return nil, b.explain("get", key, err)
	}
	defer object.Close()
	data, err := io.ReadAll(object)
	return data, b.explain("get", key, err)
}

// List implements [Store].
func (b *Bucket) List(ctx context.Context, folder string) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		options := minio.ListObjectsOptions{Prefix: b.prefix + folder, Recursive: true}
		for info := range b.client.ListObjectsIter(ctx, b.name, options) {
			if info.Err != nil {
				yield(Object{}, b.explain("list", folder, info.Err))
				return
			}
			if !yield(Object{strings.TrimPrefix(info.Key, b.prefix), info.Size, info.LastModified}, nil) {
				return
			}
		}
		if err := ctx.Err(); err != nil { // minio-go ends a cancelled listing as if it were complete
			yield(Object{}, err)
		}
	}
}

// Delete implements [Store].
func (b *Bucket) Delete(ctx context.Context, key string) error { return b.delete(ctx, key, "") }

func (b *Bucket) delete(ctx context.Context, key, version string) error {
	ctx, cancel := context.WithTimeout(ctx, s3Timeout)
	defer cancel()
	return b.explain("delete", key, b.client.RemoveObject(ctx, b.name, b.prefix+key, minio.RemoveObjectOptions{VersionID: version}))
}

func (b *Bucket) explain(verb, key string, err error) error {
	if err == nil {
		return nil
	}
	switch response := minio.ToErrorResponse(err); {
	case response.Code == minio.NoSuchKey:
		err = fs.ErrNotExist
	case response.Code == minio.NoSuchBucket:
		err = errors.New("no such bucket; make it, or else `run` will try to when it starts")
	case errors.Is(err, http.ErrSchemeMismatch):
		err = errors.New("the service has no TLS at this port; use its TLS port, or add ?tls=false to the URL")
	case response.StatusCode == http.StatusForbidden:
		err = fmt.Errorf("%w: %s (check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and the bucket's policy)", ErrDenied, response.Code)
	}
	return fmt.Errorf("s3: %s %s/%s%s: %w", verb, b.name, b.prefix, key, err)
}
