# The R side of commands.py. With a command, a path and options as JSON, it prints the CPU seconds of that call.
# Without them, it prints a table of jobs on R's own objects.

for (file in list.files("bindings/r/R", full.names = TRUE)) source(file)

seconds <- function(work) {
  min(replicate(3, sum(system.time(work(), gcFirst = FALSE)[c("user.self", "sys.self", "user.child", "sys.child")])))
}

spectra <- function(matrices) sapply(matrices, function(a) eigen(a, symmetric = TRUE, only.values = TRUE)$values)

compare <- function(name, peer_name, own, peer) {
  own <- seconds(own)
  cat(sprintf("| %s | %s | %.3g | %.2g |\n", name, peer_name, own, seconds(peer) / own))
}

arguments <- commandArgs(TRUE)
if (length(arguments) > 0) {
  options <- jsonlite::parse_json(arguments[3])
  cat(seconds(function() {
    unlink(options$out, recursive = TRUE)
    do.call(paste0("sg_", arguments[1]), c(arguments[2], options))
  }))
  quit()
}

set.seed(1)
cat("| In R, with", basename(La_library()), "| Peer | specgrid, s | Times faster |\n|---|---|--:|--:|\n")
for (size in list(c(16, 80), c(200, 300))) {
  count <- size[1]
  n <- size[2]
  label <- sprintf("%d × %d vertices", count, n)
  matrices <- replicate(count, cor(matrix(rnorm(120 * n), 120)) - diag(n), simplify = FALSE)
  graphs <- replicate(count, igraph::sample_gnp(n, 0.1), simplify = FALSE)
  subjects <- data.frame(group = rep(c("a", "b"), count / 2))
  compare(
    paste("`sg_spectrum` of matrices,", label), "`eigen`",
    function() sg_spectrum(matrices, weights = "keep", threads = 1, quiet = TRUE), function() spectra(matrices)
  )
  compare(
    paste("`sg_spectrum` of igraph graphs,", label), "`eigen`", function() sg_spectrum(graphs, threads = 1, quiet = TRUE),
    function() spectra(lapply(graphs, igraph::as_adjacency_matrix, sparse = FALSE))
  )
  compare(
    paste("`sg_compare`,", label), "vegan's `adonis2`",
    function() sg_compare(matrices, subjects, "group", weights = "keep", threads = 1, quiet = TRUE),
    function() vegan::adonis2(dist(t(spectra(matrices)), "manhattan") ~ group, subjects, permutations = 9999)
  )
}
