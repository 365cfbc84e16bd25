version: 1
extends: default
dimensions:
  split:
    label: 'load/(?P<scheduler>\w+)/c(?P<concurrency>\d+)-s(?P<seed>\d+)'
  drop: [seed]
