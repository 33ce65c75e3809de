apiVersion: v1
kind: Service
metadata:
  {{- include "keepword.metadata" . | nindent 2 }}
spec:
  selector:
    {{- include "keepword.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 4100, targetPort: http}
    - {name: ops, port: 4101, targetPort: ops}
