# One match a pod: the game server, with perceptd as a native sidecar (Kubernetes 1.29 or later).
# Put in your own images, and make the secret first; see docs/deployment.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: percept-match
spec:
  replicas: 3
  template:
    spec:
      container: game
      ports:
        - {name: game, container: game, containerPort: 7777, protocol: UDP}
        # Up to Agones 1.56.0 a port cannot name a sidecar: remove this one, and relay summaries.
        - {name: percept, container: perceptd, containerPort: 7401, protocol: UDP}
      template:
        spec:
          # Agones does not restart an ordinary container, and checks only the game's health.
          initContainers:
            - name: perceptd
              image: registry.example/percept:1.1.0
              restartPolicy: Always
              args:
                - --host-listen=127.0.0.1:7400
                - --client-listen=0.0.0.0:7401
                - --http-listen=0.0.0.0:7402
                - --secret-file=/run/percept/secret
              # The game starts only after this passes, so it must not wait for a world.
              startupProbe:
                exec: &ping
                  command: [percept, ping, --secret-file=/run/percept/secret]
                periodSeconds: 1
                timeoutSeconds: 5
                failureThreshold: 30
              livenessProbe:
                exec: *ping
                periodSeconds: 5
                timeoutSeconds: 5
                failureThreshold: 2
              resources:
                requests: {cpu: 500m, memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
              volumeMounts:
                - {name: percept, mountPath: /run/percept, readOnly: true}
          containers:
            - name: game
              image: registry.example/your-game:1.0.0
              env:
                - {name: PERCEPT_SECRET_FILE, value: /run/percept/secret}
              volumeMounts:
                - {name: percept, mountPath: /run/percept, readOnly: true}
          volumes:
            - name: percept
              secret: {secretName: percept}
