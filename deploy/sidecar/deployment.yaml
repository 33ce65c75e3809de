# An app with Keepword as a native sidecar (Kubernetes 1.29 or later): it starts before the app and stops after it.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: chat-app
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: chat-app}
  template:
    metadata:
      labels: {app.kubernetes.io/name: chat-app}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "4101"
    spec:
      terminationGracePeriodSeconds: 90
      automountServiceAccountToken: false
      # A Service named keepword would otherwise set KEEPWORD_PORT to a URL.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: keepword
          image: keepword
          restartPolicy: Always
          env:
            - {name: KEEPWORD_UPSTREAM, value: "https://api.openai.com/v1"}
            - {name: KEEPWORD_HOST, value: 127.0.0.1}  # only this pod may send traffic
            - {name: KEEPWORD_POLICY, value: /etc/keepword/policy.yaml}
            - {name: KEEPWORD_TENANT, value: chat-app}  # memory then outlives a change of API key
            - {name: KEEPWORD_THREADS, value: "2"}
            - name: KEEPWORD_REDIS
              valueFrom:
                secretKeyRef: {name: keepword, key: KEEPWORD_REDIS}
            - name: KEEPWORD_OPS_TOKEN
              valueFrom:
                secretKeyRef: {name: keepword, key: KEEPWORD_OPS_TOKEN}
          ports:
            - {name: keepword-ops, containerPort: 4101}
          startupProbe:
            httpGet: {path: /readyz, port: 4101}
            periodSeconds: 1
            failureThreshold: 60
          # Ready does not depend on Redis or the judge: an unready sidecar takes its whole pod out of service.
          readinessProbe:
            httpGet: {path: /readyz, port: 4101}
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: 4101}
            timeoutSeconds: 3
            failureThreshold: 6
          # No CPU limit: a check is a short burst, and throttling it would delay the reply.
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 1Gi}
          securityContext:
            runAsUser: 65532
            runAsGroup: 65532
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: keepword-policy, mountPath: /etc/keepword, readOnly: true}
      containers:
        - name: app
          image: chat-app
          env:
            - {name: OPENAI_BASE_URL, value: "http://127.0.0.1:4100/v1"}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      volumes:
        - name: keepword-policy
          configMap: {name: keepword-policy}
