# How many. They are named RELEASE-0, RELEASE-1 and so on.
desktops: 3

# Made by deploy/image/build, and pushed to a registry of yours.
image: backseat:0.2.0
imagePullSecrets: []

# A Secret with the files that `backseat authorize` wrote, but for the CA's key.
credentialsSecret: backseat-credentials

# For gRPC over TLS, on the proxy and on each desktop.
port: 7443
metricsPort: 9464

desktop:
  screen: 1920x1080
  # More flags for `backseat serve`.
  flags: []
  # How long running actions may take to end when a pod stops.
  stopGraceSeconds: 20
  # For the journal, the keys, images, recordings and the home folder.
  storage: 10Gi
  # A block volume. The journal's write-ahead log does not work on NFS and its like.
  storageClass: ""
  # The size of /dev/shm, which counts towards the limit on memory.
  sharedMemory: 1Gi
  # These allow for an editor. A browser needs a gigabyte more.
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 2Gi}
  nodeSelector: {}
  tolerations: []

proxy:
  image: haproxy:3.0
  replicas: 2
  serviceType: ClusterIP
  maxConnections: 8000
  clusterDomain: cluster.local
  # ADDRESS:PORT. Empty: the pod's own.
  nameserver: ""
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 2Gi}

console:
  # What browsers dial, such as https://console.example.com:8443. Empty: there is no console.
  url: ""
  # A Secret with settings.json, tls.crt, tls.key and link-secret.
  secret: backseat-console
  port: 8443
  serviceType: ClusterIP
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 1Gi}
