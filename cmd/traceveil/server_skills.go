package main

import (
	"context"
	"time"

	"github.com/traceveil/traceveil/pipeline/service"
)

// fetchEvery is how often a server looks for newly registered skills.
const fetchEvery = 5 * time.Second

func (a *app) loader() service.Loader { return service.Loader{Load: a.engine, Paths: a.watched} }

// fetchSkills gives the engine the skills that are registered in the vault.
func (srv *server) fetchSkills(ctx context.Context) error {
	changed, err := srv.app.registry.Fetch(ctx)
	if srv.stale = srv.stale || changed; srv.stale {
		if err := srv.Reload(srv.app.loader()); err != nil {
			return err
		}
		srv.stale = false
	}
	if err == nil {
		srv.hasSkills()
	}
	return err
}

func (srv *server) followSkills(ctx context.Context) {
	for tick := time.Tick(fetchEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if err := srv.fetchSkills(ctx); err != nil && ctx.Err() == nil {
			srv.CountFailure("skills")
			srv.app.log.Warn().Err(err).Msg("could not fetch the registered skills; keeping those in use")
		}
	}
}
