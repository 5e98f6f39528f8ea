# Prometheus alert rules, for a scrape job named "traceveil".
groups:
  - name: traceveil
    rules:
      - alert: TraceveilDown
        expr: up{job="traceveil"} == 0 or absent(up{job="traceveil"})
        for: 5m
        labels: {severity: page}
        annotations:
          summary: A worker is not answering. Records wait in the raw topic until its retention ends.

      - alert: TraceveilStalled
        expr: sum by (what) (rate(traceveil_failures_total{what!~"authentication|langfuse|memory|skills"}[2m])) > 0
        for: 10m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.what }} keeps failing, so nothing is shipped. The workers' logs give the cause."

      - alert: TraceveilLostRecords
        expr: increase(traceveil_lost_records_total[30m]) > 0
        labels: {severity: page}
        annotations:
          summary: The raw topic deleted records before they were read. Raise its retention or add workers.

      - alert: TraceveilFallingBehind
        expr: sum(traceveil_lag_records) > 10000 and deriv(sum(traceveil_lag_records)[10m:1m]) > 0
        for: 15m
        labels: {severity: page}
        annotations:
          summary: Lag has grown for 15 minutes. Add workers, up to one for each partition.

      - alert: TraceveilSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(traceveil_latency_seconds_bucket[10m]))) > 10
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: One record in a hundred takes over 10 seconds.

      - alert: TraceveilUnprocessedRecords
        expr: sum(rate(traceveil_records_total{outcome="unprocessed"}[15m])) / sum(rate(traceveil_records_total[15m])) > 0.01
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Over 1% of records leave only a notice. Their raw copies are in the vault.

      - alert: TraceveilRecordsRefused
        expr: increase(traceveil_set_aside_total[30m]) > 0 or increase(traceveil_rejected_items_total[30m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.to }} refused records. They are in the vault."

      - alert: TraceveilModelUnavailable
        expr: sum by (reason) (rate(traceveil_flags_total{reason=~".*-unavailable"}[5m])) > 0
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: "Records are flagged with {{ $labels.reason }}, and doubtful text is withheld."

      - alert: TraceveilDegraded
        expr: increase(traceveil_failures_total{what=~"langfuse|memory"}[30m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "More is withheld than the policy asks, because {{ $labels.what }} failed. The logs give the cause."

      - alert: TraceveilSkillsNotFetched
        expr: rate(traceveil_failures_total{what="skills"}[2m]) > 0
        for: 5m
        labels: {severity: page}
        annotations:
          summary: A worker cannot fetch the registered skills, so it may not protect a new one. Its log gives the cause.

      - alert: TraceveilReloadFailed
        expr: increase(traceveil_reloads_total{result="failed"}[30m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: A changed rule, policy or skill did not load. The last good set is in use, and a restart would fail.

      - alert: TraceveilPoliciesDiffer
        expr: count(count by (version) (traceveil_policy_info)) > 1
        for: 15m
        labels: {severity: ticket}
        annotations:
          summary: Workers are using different policies.
