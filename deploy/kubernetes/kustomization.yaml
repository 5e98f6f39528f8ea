# Workers, the console, a collector and an isolated model, for a Kafka and an S3 store
# that you already run. docs/operations.md lists the secrets to make and the lines to edit.
#
#   kubectl kustomize --load-restrictor LoadRestrictionsNone deploy/kubernetes | kubectl apply -f -
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [namespaces.yaml, worker.yaml, console.yaml, collector.yaml, model.yaml, network.yaml]
images:
  - {name: traceveil, newName: registry.example.com/traceveil, newTag: latest}
configMapGenerator:
  # A fixed name lets the workers reload a change, where a hashed one would restart them.
  - {name: traceveil, namespace: traceveil, files: [traceveil.yaml], options: {disableNameSuffixHash: true}}
  - {name: collector, namespace: traceveil, files: [config.yaml=../collector.yaml]}
