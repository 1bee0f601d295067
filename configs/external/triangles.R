# A statistic as an external command. To make your own, change measure.

# Returns named numbers, with NA for one that the graph does not have.
# edges has a row for each edge. Vertices are numbered from 1.
measure <- function(n, edges, eigenvalues) {
  a <- matrix(0, n, n)
  a[edges] <- 1
  a <- a + t(a)
  triangles <- sum(a %*% a * a) / 6
  paths <- sum(choose(rowSums(a), 2))
  c(triangles = triangles, clustering = if (paths > 0) 3 * triangles / paths else NA)
}

requests <- file("stdin", open = "r")
while (length(request <- readLines(requests, n = 1)) > 0) { # such as "n=50 seed=1234 edges=370 eigenvalues=0"
  fields <- strsplit(request, " ")[[1]]
  sizes <- setNames(as.numeric(sub(".*=", "", fields)), sub("=.*", "", fields))
  rows <- strsplit(readLines(requests, n = sizes[["edges"]]), " ") # a third field is the weight
  edges <- t(vapply(rows, function(row) as.numeric(row[1:2]), numeric(2))) + 1 # specgrid numbers vertices from 0
  eigenvalues <- as.numeric(readLines(requests, n = sizes[["eigenvalues"]]))
  set.seed(sizes[["seed"]])
  numbers <- measure(sizes[["n"]], edges, eigenvalues)
  writeLines(c(sprintf("values %d", sizes[["seed"]]), sprintf("%s %.17g", names(numbers), as.numeric(numbers)), "end"))
  flush(stdout())
}
