test_that("a list means what the study file does", {
  in_new_folder({
    writeLines(c(
      "{kind: statistics, name: 'no', seed: 9007199254740993, replicates: 3, n: 20, statistics: triangles, generate: [",
      "{model: er, p: [1e-3, 0.1, 4/n]}, {model: er, p: {from: 0.5, to: 0.6, step: 0.1}},",
      "{model: bm, sizes: [5, 6], within: [[0.7], [0.8, 0.5]], between: [[0, 0.1], [0.1, 0]]}]}"
    ), "study.yaml")
    expected <- sg_run("study.yaml", "-from file", quiet = TRUE)
    results <- sg_run(quiet = TRUE, list(
      kind = "statistics", name = "no", seed = "9007199254740993", replicates = 3, n = c("50%" = 20), statistics = "triangles", test = NULL,
      generate = list(
        list(model = "er", p = list(1e-3, 0.1, "4/n")), list(model = "er", p = c(from = 0.5, to = 0.6, step = 0.1)),
        list(model = "bm", sizes = 5:6, within = list(0.7, c(0.8, 0.5)), between = matrix(c(0, 0.1, 0.1, 0), 2))
      )
    ))
    expect_identical(nrow(results$statistics), 7L)
    expect_identical(results$values, expected$values)
    file.copy("results/no/values.csv", "results/no/copy.csv")
    file.remove("results/no/store.db")
    expect_named(sg_read_results("results/no"), c("statistics", "values"))
    expect_identical(sg_read_results("results/no")$statistics, expected$statistics)
    expect_identical(vapply(results$statistics[c("model", "n", "max")], typeof, ""), c(model = "character", n = "integer", max = "double"))
    expect_error(sg_run(list(kind = "density", replicats = 1)), "^unknown key \"replicats\"", class = "specgrid_input_error")
  })
  expect_identical(jsonlite::parse_json(specgrid:::as_yaml(list(command = "mine", n = 1e5))), list(command = list("mine"), n = 100000L))
})

test_that("a study of graphs in memory is found again, and replaces no file", {
  in_new_folder({
    study <- list(kind = "cohort", networks = cohort, subjects = data.frame(id = odd_names, y = c("n", "y")), tests = "y", permutations = 99)
    first <- sg_run(study, quiet = TRUE)
    expect_match(capture_messages(again <- sg_run(study)), "graphs=(\\d+) stored=\\1", all = FALSE)
    expect_identical(again$htests, first$htests)
    expect_setequal(first$positions$network, odd_names)
    expect_length(list.files("results"), 1)
    for (names in list(letters[1:12], LETTERS[1:12])) {
      sg_run(replace(study, "networks", list(lapply(cohort, `dimnames<-`, list(names, names)))), quiet = TRUE)
    }
    expect_length(list.files("results"), 3)
    writeLines("mine", "summary.csv")
    expect_error(sg_run(study, ".", quiet = TRUE), "did not write this file")
    expect_identical(readLines("summary.csv"), "mine")
  })
})

test_that("a study and its pilot follow the order of a factor's levels", {
  in_new_folder({
    data <- list(networks = cohort, subjects = data.frame(id = odd_names, dose = gl(2, 6, labels = c("low", "high"))))
    tested <- sg_run(c(data, list(kind = "cohort", tests = list(list(term = "dose")), permutations = 19)), quiet = TRUE)
    expect_identical(unique(tested$group_means$group), c("low", "high"))
    power <- sg_run(list(kind = "power", pilot = c(data, term = "dose"), subjects = 10, replicates = 50), quiet = TRUE)$power
    expect_identical(c(power$first, power$second), c("low", "high"))
    expect_gt(power$rate, 0.8)
  })
})

test_that("an interrupt stops the program and its workers, and the run resumes", {
  skip_on_os("windows")
  in_new_folder({
    # The model draws three graphs, and then waits for the file `go`.
    writeLines(sprintf("while read -r n seed; do
      [ $((count += 1)) -le 3 ] || until [ -e '%1$s/go' ]; do echo $$ $PPID >'%1$s/p'; mv '%1$s/p' '%1$s/pids'; sleep 0.1; done
      printf 'graph %%s\n0 1\nend\n' ${seed#seed=}
    done", getwd()), "model.sh")
    study <- list(
      kind = "statistics", n = 4, replicates = 1000, statistics = "edges", generate = list(model = "mine"),
      models = list(name = "mine", command = c("sh", "model.sh"))
    )
    interrupter <- processx::process$new("sh", c("-c", paste("until [ -e pids ]; do sleep 0.05; done; kill -INT", Sys.getpid())))
    outcome <- tryCatch(sg_run(study, "out", threads = 1, allow_commands = TRUE, quiet = TRUE), interrupt = function(e) "interrupted")
    expect_identical(outcome, "interrupted")
    state <- function(pid) trimws(processx::run("ps", c("-o", "stat=", "-p", pid), error_on_status = FALSE)$stdout)
    expect_match(vapply(scan("pids", "", quiet = TRUE), state, ""), "^(Z.*)?$")
    expect_identical(jsonlite::parse_json(command_line("status", "out", "--json"))$state, "stopped")
    file.create("go")
    expect_identical(sg_run(study, "out", allow_commands = TRUE, quiet = TRUE)$statistics$replicates, 1000L)
  })
})

test_that("warnings get through when progress does not", {
  take <- function(line) specgrid:::take_line(list(), paste("time=2026-01-01T00:00:00", line), quiet = TRUE)
  expect_silent(take("level=INFO msg=progress done=1"))
  expect_warning(take('level=WARN msg="lost a worker" name=a'), "^lost a worker name=a$", class = "specgrid_warning")
})
