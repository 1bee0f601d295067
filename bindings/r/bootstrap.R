# A package is built from a copy of its own folder. pak and devtools first run this script, which puts the Go source there.
if (file.exists("../../go.mod")) {
  files <- list.files("../..", recursive = TRUE)
  files <- files[!grepl("^(bin|bindings|dist|docs|results|scripts|tests)/|/testdata/|_test[.]go$", files)]
  archive <- file.path(normalizePath("tools"), "source.tar.gz")
  owd <- setwd("../..")
  utils::tar(archive, files, compression = "gzip", tar = "internal")
  setwd(owd)
}
