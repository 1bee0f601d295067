kind: statistics
networks: [graphs/t1*.mtx, matching.txt]
statistics: [clustering, entropy]
