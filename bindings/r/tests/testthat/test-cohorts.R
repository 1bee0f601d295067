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
    sorted <- match(test$positions$network, odd_names)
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
  expect_equal(compare(cohort, rep(1:2, each = 6))$statistic, expected)
  expect_equal(compare(cohort, rev(stats::setNames(groups, odd_names)))$statistic, expected)
  expect_equal(compare(unname(cohort), data.frame(group = groups), "group")$statistic, expected)
  series <- compare(stack, autocorrelate = "largest", lags = 2)
  largest <- apply(stack, 3, function(graph) max(exact(graph)))
  expect_equal(series$p.value, Box.test(largest, 2, "Ljung-Box")$p.value)
  paired <- compare(unname(cohort), data.frame(side = groups, pair = 1:6), correlate = "largest", between = "side", pairs = "pair")
  expect_equal(unname(paired$estimate), cor(largest[1:6], largest[7:12], method = "spearman"))
})
