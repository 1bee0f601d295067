# Builds the program with Go, into the package that is being installed.
description <- as.list(read.dcf("DESCRIPTION")[1, ])

execute <- function(...) processx::run(..., echo = TRUE)

# The source is around the package in a clone, or in the archive of bootstrap.R, or at the URL that remotes noted.
find_source <- function() {
  if (file.exists("../../cmd/specgrid")) {
    return("../..")
  }
  folder <- tempfile()
  if (file.exists("tools/source.tar.gz")) {
    utils::untar("tools/source.tar.gz", exdir = folder, tar = "internal")
  } else if (isTRUE(description$RemoteType %in% c("xgit", "git2r"))) {
    execute("git", c("clone", "--quiet", "--", description$RemoteUrl, folder))
    execute("git", c("checkout", "--quiet", description$RemoteSha), wd = folder)
  } else {
    return(NULL)
  }
  folder
}

if (nzchar(Sys.getenv("SPECGRID_BINARY"))) {
  message("SPECGRID_BINARY is set, so the program is not built.")
} else if (!nzchar(Sys.which("go")) || is.null(source <- find_source())) {
  message("Go or the program's source is absent, so the package will use the specgrid on the PATH.")
} else {
  message("Building specgrid with Go")
  bin <- file.path(Sys.getenv("R_PACKAGE_DIR"), "bin")
  dir.create(bin, recursive = TRUE, showWarnings = FALSE)
  Sys.setenv(CGO_ENABLED = "0", GOOS = "", GOARCH = "")
  link <- paste0("-ldflags=-s -w -X main.version=v", description$Version)
  invisible(execute("go", c("build", "-trimpath", link, "-o", normalizePath(bin), "./cmd/specgrid"), wd = source))
}
