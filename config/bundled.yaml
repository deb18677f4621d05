# The demo: the same rules on the data in resources/demo/, with smaller experiments.

data: bundled
# The variants study needs laboratory measurements that cannot be bundled.
studies: [donors, boundaries, factors, genome]
