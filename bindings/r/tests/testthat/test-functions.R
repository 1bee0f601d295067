study_of <- function(model, statistics = c("edges", "largest")) {
  list(kind = "statistics", n = 12, replicates = 5, generate = list(model = model), statistics = statistics)
}

means <- function(study, ...) {
  table <- sg_run(study, ..., threads = 1, quiet = TRUE)$statistics
  stats::setNames(table$mean, table$statistic)
}

ring_edges <- function(n) cbind(1:n, c(2:n, 1))

test_that("a model may return a graph, a matrix or edges, with weights", {
  skip_if_not_installed("igraph")
  in_new_folder({
    expect_equal(means(study_of(function(n) igraph::make_ring(n)), "graph"), c(edges = 12, largest = 2))
    noisy <- function(n) print(replace(matrix(0, n, n), t(apply(ring_edges(n), 1, sort)), 1))
    expect_equal(means(study_of(noisy), "matrix"), c(edges = 12, largest = 2))
    sums <- function(graph, eigenvalues) c(strength = sum(igraph::E(graph)$weight), top = max(eigenvalues))
    weighted_ring <- function(n, weight = 0.25) cbind(ring_edges(n), weight)
    expect_equal(means(study_of(weighted_ring, list(sums = sums, "largest")), "edges"), c(sums.strength = 3, sums.top = 0.5, largest = 0.5))
  })
})

test_that("a function made anew resumes, and a changed value is refused", {
  star <- function(p, unused) function(n) cbind(1, 1 + which(stats::runif(n - 1) < p))
  in_new_folder({
    first <- means(study_of(star(0.9, 1)))
    expect_equal(means(study_of(compiler::cmpfun(star(0.9, 2)))), first)
    expect_error(means(study_of(star(0.9000001, 1))), "model has changed", class = "specgrid_input_error")
  })
})

test_that("an error names the calls that led to it", {
  inner <- function() stop("no edges today")
  in_new_folder(expect_error(means(study_of(function(n) inner())), "no edges today\\s+Calls: model -> inner"))
})

test_that("a null model and a statistic may be functions, and a sample keeps a network's names", {
  skip_if_not_installed("igraph")
  club <- igraph::set_vertex_attr(igraph::make_graph("Zachary"), "name", value = paste0("v", 34:1))
  gnp <- function(n, p) igraph::sample_gnp(n, p)
  size <- function(graph) igraph::ecount(graph)
  nulls <- sg_null(club, list(list(model = gnp, p = 0.2), "degrees"), size, replicates = 199, figures = FALSE, threads = 1, quiet = TRUE)$nulls
  expect_equal(nulls[c("model", "statistic", "observed", "fixed")], data.frame(model = c("gnp", "degrees"), statistic = "size", observed = 78, fixed = c(FALSE, TRUE)))
  expect_lt(abs(nulls$mean[1] - 0.2 * 561), 3)
  expect_equal(igraph::degree(sg_sample("degrees", like = club, seed = 1))[igraph::V(club)$name], igraph::degree(club))
})

test_that("functions know the network's vertices", {
  skip_if_not_installed("igraph")
  club <- igraph::make_graph("Zachary")
  igraph::vertex_attr(club) <- list(name = paste0("v", 34:1), wanted = igraph::degree(club))
  known <- function(graph) c(hub = igraph::degree(graph)[["v34"]], same = mean(igraph::degree(graph) == igraph::V(graph)$wanted))
  copy <- function(n) igraph::permute(club, n:1)
  nulls <- sg_null(club, list("degrees", copy), known, replicates = 5, figures = FALSE, threads = 1, quiet = TRUE)$nulls
  expect_equal(nulls$observed, c(16, 1, 16, 1))
  expect_equal(nulls$mean, nulls$observed)
})

test_that("each network has its own vertices, whatever is dropped and wherever it comes from", {
  skip_if_not_installed("igraph")
  club <- igraph::make_graph("Zachary")
  named <- function(names) igraph::set_vertex_attr(club, "name", value = names)
  turned <- named(paste("\u00e9", 34:1))
  file <- tempfile(fileext = ".csv")
  utils::write.csv(igraph::as_data_frame(named(as.character(3 * 1:34))), file, row.names = FALSE)
  networks <- list(named(as.character(1:34)), turned, igraph::make_full_graph(2) + club, igraph::as_adjacency_matrix(turned, sparse = FALSE), file)
  weighed <- function(graph) sum(as.numeric(sub(".* ", "", igraph::V(graph)$name)) * igraph::degree(graph)^2)
  nulls <- sg_null(networks, "degrees", weighed, replicates = 3, largest_component = TRUE, figures = FALSE, threads = 1, quiet = TRUE)$nulls
  expected <- vapply(list(1:34, 34:1, 3:36, 34:1, 3 * 1:34), function(numbers) sum(numbers * igraph::degree(club)^2), 0)
  expect_equal(nulls$observed, expected)
  expect_equal(nulls$mean, expected)

  shuffled <- igraph::permute(turned, c(2:34, 1))
  answers <- list(
    unname(igraph::as_adjacency_matrix(turned, sparse = FALSE)), igraph::as_adjacency_matrix(shuffled, sparse = FALSE)[34:1, ],
    igraph::as_adjacency_matrix(shuffled), igraph::as_edgelist(shuffled), igraph::as_data_frame(shuffled)
  )
  models <- lapply(answers, function(answer) function(n) answer)
  expect_equal(sg_null(turned, models, weighed, replicates = 3, figures = FALSE, threads = 1, quiet = TRUE)$nulls$mean, rep(expected[2], 5))
})
