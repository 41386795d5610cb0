# Temporal's dynamic settings. A rate limit is divided among a queue's
# partitions, so one partition keeps a provider's limit exact.
matching.numTaskqueueReadPartitions:
  - value: 1
matching.numTaskqueueWritePartitions:
  - value: 1
history.transferProcessorMaxPollRPS:
  - value: 1000
# Each worker keeps about 50 long polls open.
frontend.namespaceCount:
  - value: 10000
