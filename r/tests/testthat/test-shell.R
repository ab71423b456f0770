skip_if(Sys.which("imset") == "", "the imset program is not on the path")
skip_if_not_installed("jsonlite")

settings <- "bins|cluster|columns|discrete|exclude|include|max_parents|missing|score|weights"
hint <- sprintf("(--[a-z]|`(%s)[` ]).*", settings)

# Without timings, the input's name and checksum, and a remark's words from its first hint.
comparable <- function(value) {
  if (!is.list(value)) {
    return(if (is.character(value)) sub(hint, "", value) else value)
  }
  value[names(value) %in% c("seconds", "trace", "file", "sha256", "command", "commands")] <- NULL
  lapply(value, comparable)
}

expect_shell_json <- function(command, run, frame, ...) {
  path <- tempfile(fileext = ".csv")
  write.csv(frame, path, row.names = FALSE, na = "")
  given <- list(format = "json", ...)
  flags <- paste0("--", chartr("_", "-", names(given)), "=", given)
  theirs <- system2("imset", shQuote(c(command, path, flags)), stdout = TRUE, stderr = FALSE)
  ours <- run(read.csv(path, check.names = FALSE), ...)$json
  parsed <- function(lines) comparable(jsonlite::parse_json(paste(lines, collapse = "\n")))
  testthat::expect_identical(parsed(ours), parsed(theirs))
}

test_that("a frame gives the shell's JSON", {
  holed <- mixed()
  holed[c("a", "c")] <- round(holed[c("a", "c")], 3)
  holed$a[1:9] <- holed$hose[10:20] <- NA
  expect_shell_json("solve", imset, weather(), top = 3, ess = 5)
  expect_shell_json("solve", imset, holed)
  expect_shell_json("solve", imset, holed, score = "bic-cg", missing = "drop-rows")
  expect_shell_json("solve", imset, holed, score = "bdeu", missing = "state", bins = 4)
  expect_shell_json("learn", imset_learn, weather(), algorithm = "pc", alpha = 0.01)
  expect_shell_json("bootstrap", imset_bootstrap, weather(), replicates = 4, seed = 7)
  expect_shell_json("cv", imset_cv, weather(), folds = 2, max_parents = 1)
  expect_shell_json("inspect", imset_inspect, holed)
})

test_that("the checker accepts a frame's certificate", {
  proof <- tempfile()
  table <- tempfile(fileext = ".csv")
  imset(weather(), certificate = proof, save_table = table)
  expect_equal(system2("imset-check", c(proof, "--table", table), stdout = FALSE), 0)
})
