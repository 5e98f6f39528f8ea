package service

import "context"

const maxGathered = 64

// A gather does one job at a time for many callers. Those who arrive during a job
// share the next one, so batches grow with load and a lone caller never waits.
type gather[T any] struct {
	job   func([]T) error
	turn  chan struct{}
	queue chan call[T] // unbuffered: a caller who gives up leaves nothing behind
}

type call[T any] struct {
	item T
	done chan error
}

func newGather[T any](job func([]T) error) *gather[T] {
	return &gather[T]{job, make(chan struct{}, 1), make(chan call[T])}
}

// do returns the result of the job that included item. If ctx ends first, that job
// may still be running.
func (g *gather[T]) do(ctx context.Context, item T) error {
	c := call[T]{item, make(chan error, 1)}
	select {
	case g.turn <- struct{}{}:
		go g.lead(c)
	case g.queue <- c:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-c.done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *gather[T]) lead(first call[T]) {
	calls, items := []call[T]{first}, []T{first.item}
	for waiting := true; waiting && len(calls) < maxGathered; {
		select {
		case c := <-g.queue:
			calls, items = append(calls, c), append(items, c.item)
		default:
			waiting = false
		}
	}
	err := g.job(items)
	<-g.turn
	for _, c := range calls {
		c.done <- err
	}
}
