Creator "igraph version 1.0.1 Thu Dec 31 21:00:35 2026"
Version 1
graph
[
  directed 0
  node
  [
    id 0
    name "v0"
  ]
  node
  [
    id 1
    name "v1"
  ]
  node
  [
    id 2
    name "v2"
  ]
  node
  [
    id 3
    name "v3"
  ]
  node
  [
    id 4
    name "v4"
  ]
  node
  [
    id 5
    name "v5"
  ]
  node
  [
    id 6
    name "v6"
  ]
  edge
  [
    source 1
    target 0
    weight 2
  ]
  edge
  [
    source 2
    target 0
    weight 3
  ]
  edge
  [
    source 2
    target 1
    weight 5
  ]
  edge
  [
    source 3
    target 2
    weight 7
  ]
  edge
  [
    source 4
    target 3
    weight 11
  ]
  edge
  [
    source 5
    target 1
    weight 13
  ]
  edge
  [
    source 6
    target 4
    weight 17
  ]
]
