test_that("coefficients, intervals and the likelihood are lm's", {
  frame <- measurements()
  result <- imset(frame)
  models <- list(lm(a ~ 1, frame), lm(b ~ 1, frame), lm(c ~ a + b, frame))
  terms <- paste("c ~", c("(Intercept)", "a", "b"))
  expect_equal(unname(coef(result)[terms]), unname(coef(models[[3]])))
  expected <- confint(models[[3]], level = 0.9)
  expect_equal(confint(result, terms, level = 0.9), `rownames<-`(expected, terms))
  density <- function(model) sum(dnorm(residuals(model), 0, sigma(model), log = TRUE))
  total <- sum(vapply(models, density, numeric(1)))
  expect_equal(BIC(result), 8 * log(400) - 2 * total)
  stored <- unserialize(serialize(result, NULL))
  expect_equal(logLik(stored, frame), logLik(result))
  expect_error(logLik(stored), "does not hold its rows")
  expect_error(coef(imset(weather())), "no coefficients")
})

test_that("simulate follows set.seed, and takes conditions", {
  result <- imset(measurements())
  draw <- function(seed, ...) {
    set.seed(seed)
    simulate(result, 200, ...)
  }
  expect_equal(draw(1), draw(1))
  expect_false(identical(draw(1), draw(2)))
  expect_equal(mean(draw(1, set = c(a = 1), given = list(b = 0))$c), 3, tolerance = 0.1)
  expect_equal(predict(result, target = "a", set = list(c = 9))$mean, mean(measurements()$a))
})

test_that("an effect covers the truth", {
  frame <- measurements()
  found <- imset_effect(imset(frame), frame, "a", "c", from = -1, to = 1)
  expect_equal(found$estimates$adjust_for, list("b"))
  ends <- unname(confint(found)[1, ])
  expect_equal(ends, c(found$estimates$lower, found$estimates$upper))
  expect_true(ends[1] < 4 && 4 < ends[2] && coef(found) == found$estimates$estimate)
  expect_output(print(found), "hidden")
})

test_that("an effect writes its report", {
  path <- tempfile(fileext = ".html")
  imset_effect("[a][b|a][c|a:b]", measurements(), "a", "c", path = path)
  expect_match(readLines(path, warn = FALSE), "The effect of", all = FALSE)
})

test_that("imputing changes only the blanks", {
  whole <- cbind(id = paste0("p", 1:400), weather(), measurements(), count = rep(1:40, 10))
  is_gap <- row(whole) == col(whole) & col(whole) > 1
  frame <- replace(whole, is_gap, NA)
  result <- imset(frame)
  for (filled in c(list(imset_impute(result, frame)), imset_impute(result, frame, draws = 2))) {
    expect_false(anyNA(filled))
    expect_identical(replace(filled, is_gap, NA), frame)
  }
})

test_that("kept columns keep their types, and notes are printed", {
  result <- imset(measurements())
  new <- cbind(measurements()[1:2, ], day = as.Date("2020-01-01") + 0:1)
  expect_equal(predict(result, new, "c", keep = "day")$day, new$day)
  expect_output(print(result), "Notes:.*bic-g")
})
