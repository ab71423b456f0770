test_that("errors name the argument", {
  frame <- weather()
  expect_error(imset(frame, max_parent = 2), "did you mean `max_parents`", class = "imset_error")
  expect_error(imset(frame, max_parents = 1.5), "`max_parents = Inf`")
  expect_error(imset(frame, ess = -1), "`ess`", class = "imset_usage_error")
  expect_error(imset(frame, score = "bde"), "`score` must be .*\"bdeu\"")
  expect_error(imset(frame, edge_support = NA), "`edge_support` cannot be NA")
  expect_error(imset(frame, weights = rep(1, 400)), "`weights` must be")
  expect_error(imset(frame, 3), "must have a name")
  expect_error(imset(frame, solver = "highs"), "HiGHS")
})

test_that("likely faults are warnings, in R's words", {
  frame <- data.frame(a = rep(c("caf\u00e9", "cafe", "tea"), 20), b = rep(1:2, 30))
  expect_warning(imset(frame), "`columns`", class = "imset_warning")
})

test_that("a result is evaluated under its own settings", {
  frame <- measurements()
  result <- imset(frame, score = "bic-g", penalty = 2)
  path <- tempfile(fileext = ".json")
  write_imset(result, path)
  expect_equal(imset_evaluate(result, frame)$score, result$score)
  expect_equal(imset_evaluate(path, frame)$score, result$score)
  expect_gt(imset_evaluate(result, frame, penalty = 1)$score, result$score + 1)
})

test_that("a result holds its profile only if asked", {
  expect_null(imset(weather())$stats$profile)
  phases <- imset(weather(), profile = TRUE)$stats$profile
  expect_true("scoring" %in% vapply(phases, `[[`, "", "phase"))
})

hard <- function() {
  set.seed(3)
  as.data.frame(matrix(rnorm(60 * 100), 100) + rnorm(100))
}

test_that("an interrupt keeps the best graph", {
  skip_on_os("windows")
  # R ignores the signal where it was started in the background.
  skip_on_cran()
  frame <- hard()
  system(sprintf("(sleep 2; kill -INT %d)", Sys.getpid()), wait = FALSE)
  expect_warning(
    result <- imset(frame, score = "aic-g", max_parents = 4, time_limit = 120),
    class = "imset_interrupted"
  )
  expect_equal(result$status, "interrupted")
  expect_equal(imset_evaluate(result, frame, score = "aic-g")$score, result$score)
})

test_that("progress is shown only if it is wanted", {
  shown <- function(progress) {
    given <- list(hard(), score = "aic-g", max_parents = 4, time_limit = 1, progress = progress)
    paste(capture.output(invisible(do.call(imset, given)), type = "message"), collapse = "")
  }
  expect_match(shown(TRUE), "\\[[-#]+\\]")
  expect_equal(shown(FALSE), "")
})

test_that("forked children can solve", {
  skip_on_os("windows")
  score <- imset(weather())$score
  scores <- parallel::mclapply(1:2, function(child) imset(weather())$score, mc.cores = 2)
  expect_equal(scores, list(score, score))
})
