library(testthat)
library(specgrid)

test_check("specgrid")
