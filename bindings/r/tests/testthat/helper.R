odd_names <- c("007", "NA", "=1+1", "-x", "a b,\"c\"", "d/e </f>", "\u00e9\u4e2d\U0001f600", "TRUE", "no", "1e-3", "specgrid", "'@g")

draw <- function(replicate = 0, p = 0.3, n = 12) sg_sample("er", n, p = p, replicate = replicate, into = "matrix")

eigenvalues <- function(graph, ...) sg_spectrum(graph, ..., figures = FALSE, quiet = TRUE)$eigenvalues[[1]]

exact <- function(matrix) rev(eigen(matrix, symmetric = TRUE)$values)

command_line <- function(...) processx::run(sg_binary(), c(...))$stdout

in_new_folder <- function(code) {
  dir.create(folder <- tempfile())
  before <- setwd(folder)
  on.exit(setwd(before))
  code
}

# A weighted triangle with a tail, and an isolated vertex.
weighted <- matrix(0, 5, 5)
weighted[cbind(c(1, 1, 2, 3), c(2, 3, 3, 4))] <- c(0.1 + 0.2, 1 / 3, pi, 1e-7)
weighted <- weighted + t(weighted)

cohort <- stats::setNames(lapply(1:12, function(i) draw(i, if (i > 6) 0.6 else 0.3)), odd_names)
