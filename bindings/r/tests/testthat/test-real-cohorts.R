# Returns what the shell prints, and the comparisons from files and from memory.
real_results <- function(name, read, ...) {
  folder <- file.path(Sys.getenv("SPECGRID_COHORTS"), name)
  skip_if_not(nzchar(Sys.getenv("SPECGRID_COHORTS")) && dir.exists(folder), "it needs ../shared/cohorts")
  table <- paste0(folder, "-participants.csv")
  options <- list(..., weights = "keep", permutations = 199)
  printed <- command_line("compare", folder, "--subjects", table, "--json", paste0("--", names(options), "=", options))
  graphs <- sapply(list.files(folder), function(file) read(file.path(folder, file)), simplify = FALSE)
  calls <- list(list(folder, table), list(graphs, read.csv(table, stringsAsFactors = TRUE)))
  list(shell = jsonlite::fromJSON(printed), tests = lapply(calls, function(call) do.call(sg_compare, c(call, options, quiet = TRUE))))
}

test_that("the voles' interaction is that of the shell", {
  voles <- real_results("voles", function(path) as.matrix(read.csv(path, header = FALSE)), term = "Sex:Session")
  for (test in voles$tests) {
    expect_identical(test$data.name, "92 networks of 32 subjects by Sex:Session")
    expect_equal(unname(c(test$p.value, test$estimate)), c(voles$shell$p_value, voles$shell$r_squared), tolerance = 1e-12)
  }
})

test_that("the regions of the mice are those of the shell", {
  read <- function(path) {
    edges <- matrix(scan(path, quiet = TRUE), ncol = 3, byrow = TRUE)
    replace(matrix(0, 332, 332, dimnames = list(0:331, 0:331)), rbind(edges[, 1:2], edges[, 2:1]) + 1, edges[, 3])
  }
  mice <- real_results("mice", read, term = "genotype", regions = TRUE)
  columns <- c("region", "feature", "effect", "p_value")
  for (test in mice$tests) expect_identical(test$regions[columns], mice$shell$regions[columns])
})
