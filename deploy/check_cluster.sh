#!/bin/sh
# Installs the chart and the sidecar example on a real API server, on loopback, under the "restricted" Pod Security
# Standard. No node is attached, so no pod runs. Needs etcd, kube-apiserver, kubectl, helm and openssl.
set -eu
deploy=$(cd "$(dirname "$0")" && pwd)
port=${PORT:-26443}
work=$(mktemp -d)
pids=
trap 'kill -9 $pids 2>/dev/null; wait; rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
cd "$work"

client=http://127.0.0.1:$((port + 1))
etcd --listen-client-urls "$client" --advertise-client-urls "$client" \
    --listen-peer-urls "http://127.0.0.1:$((port + 2))" --unsafe-no-fsync >etcd.log 2>&1 &
pids=$!
token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >tokens.csv
openssl genrsa -out accounts.key 2048 2>/dev/null
kube-apiserver --etcd-servers "$client" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$port" \
    --endpoint-reconciler-type none --cert-dir . --token-auth-file tokens.csv --authorization-mode RBAC \
    --service-account-issuer https://localhost --service-account-key-file accounts.key \
    --service-account-signing-key-file accounts.key --service-cluster-ip-range 10.0.0.0/24 >apiserver.log 2>&1 &
pids="$pids $!"

export KUBECONFIG="$work/kubeconfig"
cat >kubeconfig <<END
clusters: [{name: it, cluster: {server: "https://127.0.0.1:$port", certificate-authority: "$work/apiserver.crt"}}]
users: [{name: it, user: {token: "$token"}}]
contexts: [{name: it, context: {cluster: it, user: it, namespace: chat}}]
current-context: it
END
tries=0
until kubectl get --raw /readyz >/dev/null 2>&1; do
    [ $((tries += 1)) -lt 120 ] || { tail etcd.log apiserver.log; exit 1; }
    sleep 1
done

kubectl create namespace chat
kubectl label namespace chat pod-security.kubernetes.io/enforce=restricted pod-security.kubernetes.io/warn=restricted
strictly="kubectl apply --validate=strict --warnings-as-errors"
$strictly -k "$deploy/sidecar"

values=image.repository=keepword,upstream=http://llm/v1,secret=keepword,tenant=chat,redis.url=redis://redis
more='autoscaling.enabled=false,workers=2,redis.tlsSecret=ca,networkPolicy.egress[0].ports[0].port=443'
helm template chat "$deploy/helm/keepword" -n chat --set "$values" | $strictly --dry-run=server -f -
helm template chat "$deploy/helm/keepword" -n chat --set "$values,$more" | $strictly --dry-run=server -f -
helm install chat "$deploy/helm/keepword" --set "$values"
helm upgrade chat "$deploy/helm/keepword" --set "$values,$more" >/dev/null
echo "Kubernetes accepted the sidecar and the chart."
