# Each alert has an entry of the same name in docs/monitoring.md, and a case in alerts_test.yaml.
# A ratio also needs a few events behind it, so that one reply on a quiet night wakes nobody.
groups:
  - name: keepword
    rules:
      - alert: KeepwordContradictionRateHigh
        expr: |
          (sum by (job) (increase(keepword_verdicts_total{reason=~"contradiction|repair_.+"}[10m])) >= 5)
          / sum by (job) (increase(keepword_verdicts_total{reason!~"tool_calls_only|not_sampled"}[10m]))
          > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of replies contradict an earlier commitment"
          runbook: docs/monitoring.md#keepwordcontradictionratehigh

      - alert: KeepwordUncheckedRateHigh
        expr: |
          (sum by (job) (increase(keepword_verdicts_total{reason=~"deadline|overload|error|too_long|unsupported"}[10m])) >= 5)
          / sum by (job) (increase(keepword_verdicts_total{reason!~"tool_calls_only|not_sampled"}[10m]))
          > 0.02
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of replies could not be checked"
          runbook: docs/monitoring.md#keepworduncheckedratehigh

      - alert: KeepwordRepairsFailing
        expr: |
          (sum by (job) (increase(keepword_verdicts_total{reason=~"repair_.+"}[30m])) >= 3)
          / (
            sum by (job) (increase(keepword_verdicts_total{reason=~"repair_.+"}[30m]))
            + sum by (job) (increase(keepword_verdicts_total{outcome="repaired"}[30m]))
          )
          > 0.3
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of repairs end in a block"
          runbook: docs/monitoring.md#keepwordrepairsfailing

      - alert: KeepwordLatencyHigh
        expr: |
          histogram_quantile(0.9, sum by (job, le) (rate(keepword_added_seconds_bucket[10m]))) > 1
          and sum by (job) (increase(keepword_added_seconds_count[10m])) >= 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One reply in ten waits over {{ $value | humanizeDuration }} for its check"
          runbook: docs/monitoring.md#keepwordlatencyhigh

      - alert: KeepwordStoreDown
        expr: count by (job) (keepword_store_up == 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} replicas cannot use Redis"
          runbook: docs/monitoring.md#keepwordstoredown

      - alert: KeepwordStoreFailing
        expr: |
          sum by (job) (increase(keepword_store_failures_total[5m])) >= 5
          unless count by (job) (keepword_store_up == 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Redis is up, but calls to it keep failing
          runbook: docs/monitoring.md#keepwordstorefailing

      - alert: KeepwordJudgeBudgetSpent
        expr: sum by (job) (increase(keepword_llm_calls_total{purpose="judge", result=~"over_budget|rate_limited"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Doubtful replies go unjudged, because the judge's cap or its provider's limit is reached
          runbook: docs/monitoring.md#keepwordjudgebudgetspent

      - alert: KeepwordJudgeFailing
        expr: |
          (sum by (job) (increase(keepword_llm_calls_total{purpose="judge", result=~"failed|timeout"}[10m])) >= 3)
          / sum by (job) (increase(keepword_llm_calls_total{purpose="judge", result=~"ok|failed|timeout"}[10m]))
          > 0.25
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to the LLM judge fail"
          runbook: docs/monitoring.md#keepwordjudgefailing

      - alert: KeepwordPolicyStale
        expr: count by (job) (keepword_policy_stale == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} replicas refused the policy file and run an older one"
          runbook: docs/monitoring.md#keepwordpolicystale

      - alert: KeepwordAbsent
        expr: absent(keepword_workers)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus can scrape no Keepword proxy
          runbook: docs/monitoring.md#keepwordabsent

      - alert: KeepwordReplicaDown
        expr: up == 0 and on (job, instance) max_over_time(keepword_workers[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has stopped answering"
          runbook: docs/monitoring.md#keepwordreplicadown
