test_that("each kind of graph keeps its weights and isolated vertices to the last bit", {
  skip_if_not_installed("igraph")
  sparse <- Matrix::Matrix(weighted, sparse = TRUE)
  named <- structure(weighted, dimnames = list(letters[1:5], letters[1:5]))
  kinds <- list(
    weighted, sparse, methods::as(sparse, "generalMatrix"), Matrix::triu(sparse), Matrix::Matrix(weighted, sparse = FALSE),
    igraph::graph_from_adjacency_matrix(weighted, "undirected", weighted = TRUE),
    igraph::graph_from_adjacency_matrix(named, "directed", weighted = TRUE), named[5:1, ], as.data.frame(named), `diag<-`(weighted, NA)
  )
  spectra <- sg_spectrum(kinds, weights = "keep", quiet = TRUE)
  expect_equal(spectra$eigenvalues[[1]], exact(weighted))
  expect_identical(spectra$eigenvalues, rep(spectra$eigenvalues[1], length(kinds)))
  # An edge stays only if its weight is above the threshold, so this tells neighbouring doubles apart.
  edges <- function(threshold) unique(sg_spectrum(kinds, threshold = threshold, figures = FALSE, quiet = TRUE)$edges)
  expect_equal(c(edges(0.3), edges(0.1 + 0.2)), c(3, 2))
  expect_equal(eigenvalues(methods::as(sparse, "nMatrix")), exact(weighted > 0))
  expect_equal(eigenvalues(igraph::make_empty_graph(3)), c(0, 0, 0))
})

test_that("rows are matched to columns by name, and never by position where the names differ", {
  skip_if_not_installed("Matrix")
  label <- function(matrix, rows, columns = rows) `dimnames<-`(matrix, list(rows, columns))
  sparse <- methods::as(Matrix::Matrix(weighted, sparse = TRUE), "generalMatrix")
  for (matrix in list(weighted, sparse)) {
    for (names in list(c(9, 1, 7, 3, 5), c("A", "a", "B", "b", "#c,\"d\""))) {
      expect_identical(eigenvalues(label(matrix, names)[5:1, ], weights = "keep"), eigenvalues(weighted, weights = "keep"))
    }
    expect_error(eigenvalues(label(matrix, letters[1:5], letters[2:6])), "^graph: no column is left for the row")
    expect_error(eigenvalues(label(matrix, 1:5, 2:6)), "^graph: no column is left for the row")
    expect_error(eigenvalues(label(matrix, 5:1, letters[1:5])), "^graph: no column is left for the row")
    expect_error(eigenvalues(label(matrix, c(letters[1:4], "Total"))), '^graph: the last row .*"Total"')
    expect_length(eigenvalues(label(matrix, c(letters[1:4], "All")), format = "matrix"), 5)
    expect_error(eigenvalues(label(matrix, letters[c(1, 1:4)], letters[c(4:1, 1)])), "^graph: no column is left for the row")
  }
  expect_equal(eigenvalues(label(replace(weighted, upper.tri(weighted), NA), letters[1:5]), weights = "keep"), exact(weighted))
  expect_equal(max(eigenvalues(label(matrix(1, 3, 2), 1:3, c("x", "y")), format = "bipartite")), sqrt(6))
  large <- Matrix::sparseMatrix(1:2, 2:3, dims = c(1e5, 1e5))
  expect_equal(eigenvalues(label(large, 1:1e5)[, 1e5:1], drop_isolated = TRUE), c(-sqrt(2), 0, sqrt(2)))
  expect_error(eigenvalues(label(large, 1:1e5, 1:1e5 + 1)), "^graph: no column is left for the row")
})

test_that("names on one side, or as read.csv spells them, name the vertices", {
  set.seed(1)
  names <- c("1a", "b c", "d", "e", "NA")
  counts <- replicate(8, as.matrix(stats::dist(sample(99, 5))), simplify = FALSE)
  strengths <- sapply(counts, rowSums)
  labels <- list(
    function(x) `dimnames<-`(x, list(names, NULL)), function(x) as.data.frame(`dimnames<-`(x, list(NULL, names))),
    function(x) `dimnames<-`(x, list(names, make.names(names)))[5:1, ]
  )
  for (label in labels) {
    regions <- sg_compare(lapply(counts, label), rep(1:2, each = 4), weights = "keep", regions = TRUE, permutations = 19, quiet = TRUE)$regions
    regions <- regions[regions$feature == "strength", ]
    expect_equal(regions$estimate[match(names, regions$region)], unname(rowMeans(strengths[, 5:8] - strengths[, 1:4])))
  }
})

test_that("options reach the program", {
  path <- function(n) list(nodes = data.frame(id = 1:n), links = data.frame(source = 2:n, target = 2:n - 1))
  jsonlite::write_json(list(first = path(2), second = path(3)), two <- tempfile(fileext = ".json"))
  expect_equal(eigenvalues(two, variable = "second", memory = "1GiB"), c(-sqrt(2), 0, sqrt(2)))
  graph <- draw(n = 600, p = 0.01)
  entropy <- sapply(c(1, 1, 2), function(seed) sg_spectrum(graph, spectrum = "lanczos", seed = seed, figures = FALSE, quiet = TRUE)$entropy)
  expect_identical(entropy == entropy[1], c(TRUE, TRUE, FALSE))
})

test_that("a fit resumes from its folder, and keeps a column without values", {
  in_new_folder({
    fit <- function(...) sg_fit(diag(10) %x% (1 - diag(2)), "er", resamples = 19, figures = FALSE, out = "kept", ...)
    first <- fit(quiet = TRUE)
    expect_match(capture_messages(again <- fit()), "graphs=(\\d+) stored=\\1", all = FALSE)
    expect_identical(again$models, first$models)
    expect_identical(first$networks$clustering, NA_real_)
  })
})

test_that("a vector is repeated flags or a row of CSV", {
  spelled <- specgrid:::flags(list(density = c(0.1, 0.2), missing = c(-9999, "n,a"), memory = NULL))
  expect_identical(spelled, c("--density=0.1", "--density=0.2", '--missing="-9999","n,a"'))
})

test_that("parallel edges add up, opposite arcs average, and the notes say so", {
  skip_if_not_installed("igraph")
  twice <- function(directed) igraph::set_edge_attr(igraph::make_graph(c(1, 2, 2, 1, 2, 2), directed = directed), "weight", value = c(1, 3, 9))
  expect_equal(eigenvalues(twice(FALSE), weights = "keep"), c(-4, 4))
  expect_equal(eigenvalues(twice(TRUE), weights = "keep"), c(-2, 2))
  expect_message(sg_spectrum(twice(TRUE)), "no reverse; 1 reverse or repeated arc merged; 1 loop dropped; weights ignored")
  expect_message(sg_spectrum(igraph::make_graph(c(1, 2, 2, 3)), figures = FALSE), "graph: directions dropped: 2 of 2 arcs")
  expect_error(eigenvalues(igraph::set_edge_attr(twice(TRUE), "weight", 1, NA), weights = "keep"), "graph: .*no finite number")
})

test_that("bad input is an error that names the graph", {
  refused <- function(code, message) expect_error(code, message, class = "specgrid_input_error")
  refused(eigenvalues(list(mine = replace(weighted, 2, NA))), "^mine: row 2 of the matrix has a missing value")
  refused(eigenvalues(array(0, c(3, 3, 3))), "pass a list")
  refused(eigenvalues(data.frame(from = c("a", "b"), to = c("b", "c"))), "graph_from_data_frame")
  refused(eigenvalues(data.frame(from = 1:2, to = 2:3)), "^graph: .*list of edges")
  refused(eigenvalues(weighted, density = c(0.1, 0.2)), "--density.*one value")
  refused(eigenvalues(weighted, memory = "much"), "--memory")
  refused(eigenvalues(list(a = weighted, a = weighted)), "two networks have the name")
  refused(eigenvalues(weighted, format = "edgelist"), "in memory")
  refused(eigenvalues(weighted, wieghts = "keep"), "unknown flag")
  refused(sg_sample("er", 5, p = 0.5, seed = 2^60), "as a string")
})

test_that("a fit has the numbers of the command line", {
  in_new_folder({
    writeLines(command_line("sample", "ba", "m=2", "power=1", "--n=20", "--seed=18446744073709551615"), "-a b.mtx")
    printed <- jsonlite::fromJSON(command_line("fit", "--models=er,ws", "--resamples=19", "--json", "--", "-a b.mtx"))
    graph <- sg_sample("ba", 20, m = 2, power = 1, seed = "18446744073709551615", into = "matrix")
    fit <- sg_fit(list(graph, "-a b.mtx"), list("er", list(model = "ws")), resamples = 19, quiet = TRUE)
  })
  expect_identical(fit$networks$network, c("graph#1", "-a b.mtx"))
  expect_identical(fit$models$distance, rep(printed$models$distance, 2))
  expect_identical(fit$parameters$estimate[1], printed$models$parameters$p[1])
  expect_named(Filter(is.integer, fit$models), c("rung", "vertices"))
  expect_identical(unique(fit$parameters$ci_low), NA_real_)
  expect_s3_class(fit$htests[[1]], "htest")
  expect_identical(fit$htests[[1]]$p.value, printed$p_value)
  expect_output(print(fit), "graph#1.*Tables")
})

test_that("samples follow set.seed, and are one graph in every form", {
  skip_if_not_installed("igraph")
  seeded <- function(seed, into) {
    set.seed(seed)
    sg_sample("bm", sizes = c(3, 9), within = c(0, 0.5), between = diag(0, 2), into = into)
  }
  expect_equal(as.matrix(seeded(1, "sparse")), seeded(1, "matrix"), ignore_attr = TRUE)
  expect_equal(igraph::as_adjacency_matrix(seeded(1, "igraph"), sparse = FALSE), seeded(1, "matrix"))
  expect_false(identical(seeded(1, "matrix"), seeded(2, "matrix")))
})

test_that("distances and dimensions keep the names", {
  distances <- sg_distance(cohort, dist = "l1-cdf", quiet = TRUE)
  pair <- sg_distance(cohort[c(2, 5)], quiet = TRUE)
  expect_identical(labels(distances), odd_names)
  expect_identical(as.matrix(distances)[5, 2], pair$l1_cdf)
  ring <- sg_sample("ws", 400, p = 0, neighbors = 1, into = "matrix")
  expect_equal(sg_dimension(ring, cutoff = 0.1, quiet = TRUE)$dimension, 1, tolerance = 0.15)
})

test_that("figures show in Jupyter and knitr, and replace no file", {
  skip_if_not_installed("knitr")
  skip_if_not_installed("repr")
  spectra <- sg_spectrum(list("<b>" = weighted), quiet = TRUE)
  expect_match(repr::repr_html(spectra), "&#60;b&#62;.*data:image/svg")
  expect_identical(class(spectra[1, ]), "data.frame")
  in_new_folder({
    expect_match(knitr::knit(text = c("```{r}", "spectra", "```"), quiet = TRUE), "entropy.*data:image/svg")
    expect_match(knitr::knit(text = c("<<>>=", "plot(spectra)", "@"), quiet = TRUE), "includegraphics.*specgrid-")
    writeLines("mine", "a.pdf")
    expect_error(sg_save_figure(sg_figures(spectra)[[1]], "a.pdf"), "exists")
    expect_identical(readChar(sg_save_figure(sg_figures(spectra)[[1]], "b.pdf"), 4), "%PDF")
  })
})

test_that("a program of another release is refused", {
  skip_on_os("windows")
  writeLines(c("#!/bin/sh", "[ $1 = --version ] && echo specgrid version v0.1.0"), old <- tempfile())
  Sys.chmod(old, "755")
  before <- Sys.getenv("SPECGRID_BINARY")
  on.exit(Sys.setenv(SPECGRID_BINARY = before))
  Sys.setenv(SPECGRID_BINARY = old)
  expect_error(sg_binary(), "v0.1.0, which does not work with")
})
