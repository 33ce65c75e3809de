# promtool test rules deploy/prometheus/alerts_test.yaml
# In each case only the job named `bad` may fire.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: Contradictions count whatever was done about them; open corrections and failing closed do not
    interval: 1m
    input_series:
      - {series: 'keepword_verdicts_total{job="bad", outcome="pass", reason="none"}', values: 0+90x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="flagged", reason="contradiction"}', values: 0+4x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="repaired", reason="contradiction"}', values: 0+4x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="blocked", reason="repair_failed"}', values: 0+2x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="unchecked", reason="tool_calls_only"}', values: 0+900x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="pass", reason="none"}', values: 0+90x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="flagged", reason="contradiction"}', values: 0+1x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="flagged", reason="open_correction"}', values: 0+20x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="blocked", reason="overload"}', values: 0+20x40}
      - {series: 'keepword_verdicts_total{job="quiet", outcome="flagged", reason="contradiction"}', values: 0+0.2x40}
    alert_rule_test:
      - {alertname: KeepwordContradictionRateHigh, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordContradictionRateHigh
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations:
              summary: 10% of replies contradict an earlier commitment
              runbook: docs/monitoring.md#keepwordcontradictionratehigh

  - name: Failing closed counts as unchecked; tool calls and sampling do not
    interval: 1m
    input_series:
      - {series: 'keepword_verdicts_total{job="bad", outcome="pass", reason="none"}', values: 0+90x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="unchecked", reason="deadline"}', values: 0+5x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="blocked", reason="overload"}', values: 0+5x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="pass", reason="none"}', values: 0+90x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="unchecked", reason="deadline"}', values: 0+1x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="unchecked", reason="tool_calls_only"}', values: 0+90x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="unchecked", reason="not_sampled"}', values: 0+90x40}
    alert_rule_test:
      - {alertname: KeepwordUncheckedRateHigh, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordUncheckedRateHigh
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: critical}
            exp_annotations:
              summary: 10% of replies could not be checked
              runbook: docs/monitoring.md#keepworduncheckedratehigh

  - name: Half of the repairs fail
    interval: 1m
    input_series:
      - {series: 'keepword_verdicts_total{job="bad", outcome="repaired", reason="contradiction"}', values: 0+2x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="blocked", reason="repair_timeout"}', values: 0+1x40}
      - {series: 'keepword_verdicts_total{job="bad", outcome="blocked", reason="repair_contradicts"}', values: 0+1x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="repaired", reason="contradiction"}', values: 0+9x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="blocked", reason="repair_failed"}', values: 0+1x40}
      - {series: 'keepword_verdicts_total{job="good", outcome="blocked", reason="contradiction"}', values: 0+9x40}
    alert_rule_test:
      - {alertname: KeepwordRepairsFailing, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordRepairsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations:
              summary: 50% of repairs end in a block
              runbook: docs/monitoring.md#keepwordrepairsfailing

  - name: A fifth of the replies are slow, which is more than judging and repairs explain
    interval: 1m
    input_series:
      - {series: 'keepword_added_seconds_bucket{job="bad", le="1"}', values: 0+80x40}
      - {series: 'keepword_added_seconds_bucket{job="bad", le="5"}', values: 0+100x40}
      - {series: 'keepword_added_seconds_bucket{job="bad", le="+Inf"}', values: 0+100x40}
      - {series: 'keepword_added_seconds_count{job="bad"}', values: 0+100x40}
      - {series: 'keepword_added_seconds_bucket{job="good", le="1"}', values: 0+95x40}
      - {series: 'keepword_added_seconds_bucket{job="good", le="5"}', values: 0+100x40}
      - {series: 'keepword_added_seconds_bucket{job="good", le="+Inf"}', values: 0+100x40}
      - {series: 'keepword_added_seconds_count{job="good"}', values: 0+100x40}
    alert_rule_test:
      - {alertname: KeepwordLatencyHigh, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordLatencyHigh
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations:
              summary: One reply in ten waits over 3s for its check
              runbook: docs/monitoring.md#keepwordlatencyhigh

  - name: An outage fires and a failover does not
    interval: 1m
    input_series:
      - {series: 'keepword_store_up{job="bad", instance="a"}', values: 1x9 0x30}
      - {series: 'keepword_store_up{job="bad", instance="b"}', values: 1x9 0x30}
      - {series: 'keepword_store_up{job="good", instance="a"}', values: 1x39 0}
    alert_rule_test:
      - {alertname: KeepwordStoreDown, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordStoreDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: critical}
            exp_annotations:
              summary: 2 replicas cannot use Redis
              runbook: docs/monitoring.md#keepwordstoredown

  - name: A full Redis fires, and one that is down is left to the other alert
    interval: 1m
    input_series:
      - {series: 'keepword_store_up{job="bad", instance="a"}', values: 1x40}
      - {series: 'keepword_store_failures_total{job="bad", instance="a"}', values: 0+10x40}
      - {series: 'keepword_store_up{job="down", instance="a"}', values: 0x40}
      - {series: 'keepword_store_failures_total{job="down", instance="a"}', values: 0+10x40}
    alert_rule_test:
      - {alertname: KeepwordStoreFailing, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordStoreFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations:
              summary: Redis is up, but calls to it keep failing
              runbook: docs/monitoring.md#keepwordstorefailing

  - name: A lasting shortage fires and one burst does not
    interval: 1m
    input_series:
      - {series: 'keepword_llm_calls_total{job="bad", purpose="judge", result="over_budget"}', values: 0+1x40}
      - {series: 'keepword_llm_calls_total{job="good", purpose="judge", result="over_budget"}', values: 0x36 50x3}
    alert_rule_test:
      - {alertname: KeepwordJudgeBudgetSpent, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordJudgeBudgetSpent
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations:
              summary: Doubtful replies go unjudged, because the judge's cap or its provider's limit is reached
              runbook: docs/monitoring.md#keepwordjudgebudgetspent

  - name: Cached answers do not hide a failing judge
    interval: 1m
    input_series:
      - {series: 'keepword_llm_calls_total{job="bad", purpose="judge", result="ok"}', values: 0+2x40}
      - {series: 'keepword_llm_calls_total{job="bad", purpose="judge", result="failed"}', values: 0+1x40}
      - {series: 'keepword_llm_calls_total{job="bad", purpose="judge", result="timeout"}', values: 0+1x40}
      - {series: 'keepword_llm_calls_total{job="bad", purpose="judge", result="cached"}', values: 0+50x40}
      - {series: 'keepword_llm_calls_total{job="good", purpose="judge", result="ok"}', values: 0+20x40}
      - {series: 'keepword_llm_calls_total{job="good", purpose="judge", result="failed"}', values: 0+1x40}
    alert_rule_test:
      - {alertname: KeepwordJudgeFailing, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordJudgeFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations:
              summary: 50% of calls to the LLM judge fail
              runbook: docs/monitoring.md#keepwordjudgefailing

  - name: A bad file that stays fires, and one that is mended does not
    interval: 1m
    input_series:
      - {series: 'keepword_policy_stale{job="bad", instance="a"}', values: 0x9 1x30}
      - {series: 'keepword_policy_stale{job="good", instance="a"}', values: 0x9 1x27 0x2}
    alert_rule_test:
      - {alertname: KeepwordPolicyStale, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordPolicyStale
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, severity: warning}
            exp_annotations:
              summary: 1 replicas refused the policy file and run an older one
              runbook: docs/monitoring.md#keepwordpolicystale

  - name: The last proxy goes
    interval: 1m
    input_series:
      - {series: 'keepword_workers{job="bad", instance="a"}', values: 1x9 stale}
    alert_rule_test:
      - {alertname: KeepwordAbsent, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordAbsent
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Prometheus can scrape no Keepword proxy
              runbook: docs/monitoring.md#keepwordabsent

  - name: One proxy stops answering, and so does a target that is no proxy
    interval: 1m
    input_series:
      - {series: 'keepword_workers{job="bad", instance="a"}', values: 1x9 stale}
      - {series: 'up{job="bad", instance="a"}', values: 1x9 0x30}
      - {series: 'up{job="other", instance="a"}', values: 1x9 0x30}
    alert_rule_test:
      - {alertname: KeepwordReplicaDown, eval_time: 1m, exp_alerts: []}
      - alertname: KeepwordReplicaDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: bad, instance: a, severity: warning}
            exp_annotations:
              summary: a has stopped answering
              runbook: docs/monitoring.md#keepwordreplicadown
