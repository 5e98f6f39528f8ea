package people

import (
	"strings"

	"github.com/traceveil/traceveil/classifier/people/internal/tagger"
	"github.com/traceveil/traceveil/internal/ascii"
	"github.com/traceveil/traceveil/internal/wordset"
)

// Products, verbs, and methods that are named after people look just like people to the model.
var (
	// methodNouns make a method of the surnames before them. "Test" and "model" are
	// left out, since they follow patients and customers too.
	methodNouns = wordset.Of(`algorithm algorithms alignment approximation coefficient conjecture criterion decomposition
		distance distribution divergence equation equations estimator filter formula heuristic inequality interpolation
		initialization iteration lemma method optimisation optimization relaxation shuffle solver statistic theorem transform`)
	articles = wordset.Of(`a A an An the The`)
	// jointEponyms are known well enough to stand without such a noun.
	jointEponyms = wordset.Of(`Aho-Corasick Bellman-Ford Black-Scholes Boyer-Moore Burrows-Wheeler Cauchy-Schwarz
		Diffie-Hellman Edmonds-Karp Fisher-Yates Floyd-Warshall Ford-Fulkerson Gale-Shapley Gauss-Jordan Gauss-Newton
		Gauss-Seidel Gram-Schmidt Hopcroft-Karp Jaro-Winkler Kaplan-Meier Knuth-Morris-Pratt Lempel-Ziv Mann-Whitney
		Metropolis-Hastings Miller-Rabin Navier-Stokes Needleman-Wunsch Newton-Raphson Rabin-Karp Reed-Solomon
		Runge-Kutta Smith-Waterman`)

	// products are hardly ever people, and stay unless the words around them say otherwise.
	products = wordset.Of(`Actix Airbyte Akka Alacritty Algolia Appwrite Arduino Arn Astro Authelia Authentik Axios Axum Babel
		Bitrise Brevo Brotli Brownian Buildah Bulma Camunda Ceph Citus Corepack Dagster Dapr Dask Debezium Dioxus Docusaurus
		Dokku Dramatiq Eleventy Fastlane Fivetran Forgejo Fyne Garamond Ghidra Ghostty Gitea Godot Gradio Gregorian Grype
		Gunicorn Gurobi Hapi Hasura Hetzner Hono Hudi Icinga Immich Jacobian Jellyfin Jotai Kaniko Karpenter Kedro Keycloak
		Klarna Klaviyo Knative Knex Kopia Ktor Kustomize Kysely Kyverno Leptos Lerna Linkerd Litestar Lodash Mailgun Mantine
		Markovian Matomo Meilisearch Meltano Meson Mimir Minikube Mixpanel Mobx Mypy NaN Neovim Numba Nuxt Optuna Oxlint Pandoc
		Pinia Podman Polars Posthog Preact Pulumi Pyright Qdrant Quarkus Qwik Ramda Rclone Redash Redpanda Restic Roboto
		Rubocop Sanic Scylla Semgrep Sequelize Serde Setuptools Sidekiq Skaffold Skia Starlette Strapi Streamlit Superset Syft
		Sympy Tailscale Talos Tauri Traefik Trivy Turborepo Turso Typesense Typst Undici Uvicorn Valgrind Valibot Valkey
		Velero Verdana Victorian Vitess Vitest Vuex Wazuh Weaviate Zeplin Zipkin Zitadel Zustand`)
	personLeads = phrases(`name is,Name,name,I'm,I am,Dear,Hi,Hello,Thanks,thanks,Regards,regards,Best,Cheers,Sincerely,Signed,
		From,Attn,Customer,customer,Patient,patient,Contact,contact,ask,Ask,tell,Tell,call,Call`)
	personVerbs = wordset.Of(`said wrote asked called replied`)

	// tools are people as often, and stay only with a sign of what they are. Builds run on runners.
	runners = wordset.Of(`Travis Jenkins Hudson Jasmine Cassandra Hugo Gatsby Jekyll Jackson Cody Devin Sentry`)
	tools   = wordset.Of(`Borg Bruno Chai Conan Cordova Elysia Ember Falco Frida Gerrit Gorm Houdini Jax Julia Kaldi Kamal
		Karma Koa Lua Luigi Miro Nim Nix Packer Puma Ray Rego Sass Sinon Thanos Wayland Zed Zeek Zola`)
	toolNouns = wordset.Of(`CI CLI API SDK YAML build builds cache cluster config configuration framework library log logs
		matrix pipeline pipelines plugin plugins server workflow`)
	runNouns = wordset.Of(`badge job jobs runner runners`)
	// softwareLeads never come before people, so any unknown word after one is software. The others
	// may, as in "we use Ann for the books" and "we passed on Ann".
	softwareLeads = phrases(`install,Install,installed,installing,built with,Built with,written in,powered by,built on,deployed on,runs on`)
	toolLeads     = phrases(`use,Use,uses,using,Using`)
	runLeads      = phrases(`failed on,failing on,fails on,green on,passed on,passes on,passing on,ran on,run on,running on`)

	// verbs are given names too. Between one of verbLeads and one of objects, they are verbs.
	verbs     = wordset.Of(`Grant Mark Bill Chase`)
	verbLeads = phrases(`can you,Can you,could you,Could you,please,Please,then,Then,must,should`)
	objects   = wordset.Of(`access permission permissions privileges the a an all it them this these me us`)
)

func phrases(list string) map[string]bool {
	return wordset.From(strings.Split(strings.NewReplacer("\n", "", "\t", "").Replace(list), ","))
}

// namesAThing reports whether the span, which the model took for a name, is a product, a verb,
// or part of "the Bellman-Ford algorithm" or of "Travis CI". A title or a given name before it
// makes it a person again.
func (s *span) namesAThing(text, field string) bool {
	start, end := s.start, s.end
	word := text[start:end]
	if strings.Contains(word, " ") {
		return false
	}
	unlisted := s.tokens == 1 && s.entry.Level(tagger.Given)+s.entry.Level(tagger.Surname) == 0
	tool := tools[word] || runners[word]
	switch next := wordAfter(text, end); {
	case products[word]:
		return !showsPerson(text, start, end) && (len(word) < len(text) || classify(field) != personField)
	case verbs[word]:
		return objects[next] && follows(text, start, verbLeads)
	case tool && toolNouns[next], runners[word] && runNouns[next], word == "Julian" && next == "calendar", methodNouns[next] && follows(text, start, articles):
		return true
	case start < 2 || text[start-1] != ' ' || !inCompound(text[start-2]):
	case (tool || unlisted) && follows(text, start, softwareLeads), tool && follows(text, start, toolLeads), runners[word] && follows(text, start, runLeads):
		return next != "as" && !strings.HasPrefix(text[end:], "'") && !strings.HasPrefix(text[end:], "’")
	}
	const reach = 32
	for floor := max(0, start-reach); start > floor && inCompound(text[start-1]); {
		start--
	}
	for limit := min(len(text), end+reach); end < limit && inCompound(text[end]); {
		end++
	}
	compound := text[start:end]
	return strings.Contains(compound, "-") && (jointEponyms[compound] || methodNouns[wordAfter(text, end)])
}

func showsPerson(text string, start, end int) bool {
	return follows(text, start, personLeads) || personVerbs[wordAfter(text, end)]
}

func inCompound(c byte) bool { return c == '-' || ascii.IsUpper(c&^0x20) }

// wordAfter returns the word that follows this position after one space.
func wordAfter(text string, at int) string {
	if !strings.HasPrefix(text[at:], " ") {
		return ""
	}
	const longest = 16
	return text[at+1 : max(at+1, tagger.Read(text[:min(len(text), at+longest)], at).End)]
}

// follows reports whether the last word or two before this position are one of leads.
func follows(text string, at int, leads map[string]bool) bool {
	const reach = 24
	text = strings.TrimRight(text[max(0, at-reach):at], " ,:\r\n")
	last := strings.LastIndexAny(text, " \n")
	return leads[text[last+1:]] || last > 0 && leads[text[strings.LastIndexAny(text[:last], " \n")+1:]]
}
