compare <- function(...) sg_compare(..., permutations = 99, quiet = TRUE)
groups <- rep(c("=a", "b, c"), each = 6)

test_that("a comparison is an htest with the numbers of the command line, and the names as they were", {
  subjects <- data.frame(id = odd_names, "the,group" = groups, age = c(1.125, 1200, 3:12), site = factor(1:3), check.names = FALSE)
  test <- compare(cohort, subjects[12:1, ], "the,group", adjust = c("age", "site"))
  expect_s3_class(test, "htest")
  expect_setequal(test$positions$network, odd_names)
  expect_identical(test$positions$subject, test$positions$network)
  expect_setequal(rownames(test$distances), odd_names)
  expect_output(print(test), "pseudo-F = .*site was taken as groups")

  printed <- in_new_folder({
    sorted <- order(odd_names, method = "radix")
    files <- sprintf("%02d.csv", 1:12)
    Map(write.table, cohort[sorted], files, sep = ",", row.names = FALSE, col.names = FALSE)
    table <- data.frame(group = groups, age = sprintf("%.4f", subjects$age), site = 1:3)
    write.csv(cbind(file = files, table[sorted, ]), "subjects.txt", row.names = FALSE)
    jsonlite::parse_json(command_line(
      "compare", files, "--subjects=subjects.txt", "--term=group", "--adjust=age,site", "--groups=site", "--permutations=99", "--json"
    ))
  })
  expect_identical(unname(c(test$statistic, test$p.value, test$estimate)), c(printed$pseudo_f, printed$p_value, printed$r_squared))
})

test_that("arrays, vectors of groups and row names are matched to the right networks", {
  stack <- simplify2array(unname(cohort[c(1:12, 1)]))
  expected <- compare(cohort, data.frame(group = groups, row.names = odd_names)[12:1, , drop = FALSE], "group")$statistic
  expect_equal(compare(unname(cohort), rep(1:2, each = 6))$statistic, expected)
  expect_equal(compare(cohort, rev(stats::setNames(groups, odd_names)))$statistic, expected)
  expect_equal(compare(unname(cohort), data.frame(group = groups), "group")$statistic, expected)
  series <- compare(stack, autocorrelate = "largest", lags = 2)
  largest <- apply(stack, 3, function(graph) max(exact(graph)))
  expect_equal(series$p.value, Box.test(largest, 2, "Ljung-Box")$p.value)
  paired <- compare(unname(cohort), data.frame(side = groups, pair = 1:6), correlate = "largest", between = "side", pairs = "pair")
  expect_equal(unname(paired$estimate), cor(largest[1:6], largest[7:12], method = "spearman"))
})

r_squared <- function(...) unname(compare(..., term = "group")$estimate)
# The share of the variation that lies between the groups. The test takes l1-cdf as a squared distance.
squares <- as.matrix(sg_distance(cohort, dist = "l1-cdf", quiet = TRUE))
between_groups <- 1 - 2 * (sum(squares[1:6, 1:6]) + sum(squares[7:12, 7:12])) / sum(squares)

test_that("no order of rows, files or named graphs changes the result", {
  for (seed in 1:2) {
    set.seed(seed)
    ids <- sample(12)
    table <- data.frame(id = paste0("sub-", ids), group = groups)
    named <- stats::setNames(cohort, table$id)
    rows <- function(table) table[sample(12), , drop = FALSE]
    results <- in_new_folder({
      files <- paste0(table$id, ".csv")
      Map(write.table, cohort, files, sep = ",", row.names = FALSE, col.names = FALSE)
      study <- list(kind = "cohort", networks = sample(named), subjects = rows(table), tests = "group", permutations = 19)
      c(
        r_squared(sample(named), rows(table)),
        r_squared(simplify2array(sample(c(named, spare = cohort[1]))), rows(table), drop_incomplete = TRUE),
        r_squared(sample(named), sample(stats::setNames(factor(groups), table$id))),
        r_squared(sample(named), tapply(groups, table$id, identity)),
        r_squared(sample(files), rows(table)),
        r_squared(sample(stats::setNames(cohort, ids)), rows(data.frame(group = groups, row.names = ids))),
        sg_run(study, quiet = TRUE)$comparisons$r_squared
      )
    })
    expect_equal(results, rep(between_groups, 7))
  }
})

test_that("a pairing in doubt is refused until match settles it", {
  refused <- function(code, message) expect_error(code, message, class = "specgrid_input_error")
  shuffled <- c(8, 3, 12, 1, 10, 5, 2, 11, 6, 9, 4, 7)
  table <- data.frame(group = groups, animal = shuffled)
  numbered <- stats::setNames(cohort, 1:12)
  refused(r_squared(cohort, factor(groups)), "their groups have none")
  refused(r_squared(numbered, table["group"]), "no column")
  refused(r_squared(unname(cohort), table[shuffled, ]), "out of order")
  refused(r_squared(unname(cohort), stats::setNames(groups, shuffled)), "out of order")
  refused(r_squared(numbered, table[shuffled, ]), "column animal both hold")
  expect_equal(r_squared(numbered, table[shuffled, ], match = "row_id"), between_groups)
  expect_equal(r_squared(cohort, groups, match = "order"), between_groups)
  expect_equal(r_squared(unname(cohort)[shuffled], table[shuffled, ], match = "order"), between_groups)
})

test_that("a missing value is no group, and the text None is one", {
  arms <- data.frame(arm = factor(c(rep("None", 6), rep("b", 5), NA), c("b", "None", NA), exclude = NULL))
  expect_output(print(compare(unname(cohort), arms, "arm", drop_incomplete = TRUE)), "b \\(5\\), None \\(6\\)")
  arms <- data.frame(arm = c(rep(c("None", "-", "b"), each = 4)[-12], NA))
  expect_output(print(compare(unname(cohort), arms, "arm", drop_incomplete = TRUE)), "- \\(4\\), b \\(3\\), None \\(4\\)")
})

test_that("missing codes and regions are refused until an option settles them", {
  ages <- data.frame(group = c(seq(20.5, 61, 4), -9999))
  expect_error(r_squared(unname(cohort), ages), "--missing")
  expect_equal(r_squared(unname(cohort), ages, missing = -9999, drop_incomplete = TRUE), r_squared(unname(cohort)[-12], head(ages, 11)))
  named <- lapply(unname(cohort), `dimnames<-`, list(month.abb, month.abb))
  without <- lapply(named, function(graph) graph[-3, -3])
  expect_error(r_squared(c(without[1], named[-1]), groups), "--missing-regions")
  expect_equal(r_squared(c(without[1], named[-1]), groups, missing_regions = "drop"), r_squared(without, groups))
})

test_that("factors keep their order, and ids do no harm", {
  order <- function(...) unique(compare(unname(cohort), ...)$group_means$group)
  doses <- factor(rep(c("high", "low"), 6), c("unused", "low", "high"))
  ids <- paste0("participant-", 1:20000)
  table <- data.frame(id = factor(ids[1:12], ids), the_dose = doses)
  expect_identical(order(doses), c("low", "high"))
  expect_identical(order(table, "The dose", subject = "id"), c("low", "high"))
  expect_identical(order(table, "the_dose", levels = list(the_dose = c("high", "low"))), c("high", "low"))
})

test_that("several terms have a test each, over repeated scans and a sweep", {
  set.seed(1)
  scans <- replicate(24, as.matrix(stats::dist(matrix(runif(30), 10))))
  table <- data.frame(who = rep(1:12, each = 2), group = rep(groups, each = 2), session = c("pre", "post"))
  test <- function(term) compare(scans, table, term, subject = "who", weights = "ignore", density = c(0.3, 0.5))
  both <- test(c("group", "group:session"))
  expect_null(both$p.value)
  expect_identical(both$sweep$at, c(0.3, 0.5, 0.3, 0.5))
  expect_identical(both$htests$group$data.name, "24 networks of 12 subjects by group")
  expect_identical(test("group:session")$p.value, both$htests[["group:session"]]$p.value)
})
