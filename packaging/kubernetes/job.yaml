# One load, spread over eight pods. It expects:
#   kubectl create configmap sakia-pipeline --from-file=pipeline.yaml
#   kubectl create secret generic sakia-environment --from-env-file=load.env
# The document must set runtime.checkpoint, since Kubernetes may start an index twice.
apiVersion: batch/v1
kind: Job
metadata:
  name: sakia-load
spec:
  completionMode: Indexed
  completions: 8 # Keep it equal to the N of --shard below.
  parallelism: 4
  backoffLimitPerIndex: 4
  podFailurePolicy:
    rules:
      # A wrong document or flag, which no retry mends.
      - action: FailJob
        onExitCodes: { containerName: sakia, operator: In, values: [2] }
      - action: Ignore
        onPodConditions: [{ type: DisruptionTarget }]
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: sakia
          image: sakia:0.1.0 # Built from packaging/Dockerfile, and pushed to your registry.
          args: [run, /etc/sakia/pipeline.yaml, --shard, $(SHARD)/8, --json, --log-format, json]
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
          envFrom:
            - secretRef: { name: sakia-environment }
          resources:
            requests: { cpu: "1", memory: 512Mi }
            limits: { memory: 1Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
          volumeMounts:
            - { name: pipeline, mountPath: /etc/sakia, readOnly: true }
            - { name: spill, mountPath: /tmp }
      volumes:
        - name: pipeline
          configMap: { name: sakia-pipeline }
        - name: spill
          emptyDir: {}
