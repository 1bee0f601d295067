graph [
  node [
    id 0
    label "0"
    ID 7
  ]
  node [
    id 1
    label "1"
    ID 7
  ]
  node [
    id 2
    label "2"
    ID 7
  ]
  node [
    id 3
    label "3"
    ID 7
  ]
  node [
    id 4
    label "4"
    ID 7
  ]
  node [
    id 5
    label "5"
    ID 7
  ]
  node [
    id 6
    label "6"
    ID 7
  ]
  edge [
    source 0
    target 1
    weight 2
    Source "survey"
    value 9
  ]
  edge [
    source 0
    target 2
    weight 3
    Source "survey"
    value 9
  ]
  edge [
    source 1
    target 2
    weight 5
    Source "survey"
    value 9
  ]
  edge [
    source 1
    target 5
    weight 13
    Source "survey"
    value 9
  ]
  edge [
    source 2
    target 3
    weight 7
    Source "survey"
    value 9
  ]
  edge [
    source 3
    target 4
    weight 11
    Source "survey"
    value 9
  ]
  edge [
    source 4
    target 6
    weight 17
    Source "survey"
    value 9
  ]
]
