test_that("predictions are the regression's and the table's", {
  frame <- measurements()
  new <- frame[c(7, 3), 1:2]
  found <- predict(imset(frame), new, target = "c")
  expect_equal(found$mean, unname(predict(lm(c ~ a + b, frame), new)))
  expect_equal(row.names(found), c("7", "3"))
  expect_equal(imset_predict("[a][b][c|a:b]", frame, new = new, target = "c"), found)
  new <- data.frame(season = c("winter", "summer"), hose = c("on", "off"))
  likeliest <- predict(imset(weather()), new, target = "wet grass", type = "response")
  expect_equal(likeliest, factor(c("TRUE", "FALSE")))
})

test_that("a result works after saveRDS and from JSON", {
  result <- imset(weather(), edge_support = TRUE)
  expect_true(all(result$edge_support$loss_if_absent > 0))
  path <- tempfile(fileext = ".json")
  write_imset(result, path)
  for (back in list(unserialize(serialize(result, NULL)), read_imset(path))) {
    expect_equal(back$json, result$json)
    expect_equal(predict(back, weather(), "hose"), predict(result, weather(), "hose"))
  }
})

test_that("arrows are those that the text prints", {
  frame <- measurements()[c("c", "a")]
  frame$d <- frame$c + rnorm(400)
  result <- imset(frame, whitelist = c("a", "c"))
  expect_equal(edges(result$arrows), c("a > c", "c > d"))
  expect_output(print(result), "c -> d")
  expect_equal(nrow(result$lines), 0)
  expect_equal(summary(result)$variables$arrows_in, c(1, 0, 1))
  expect_equal(c(nrow(result$essential_arrows), nrow(result$essential_lines)), c(0, 2))
  expect_equal(edges(imset(frame, blacklist = c("c", "d"))$arrows), c("c > a", "d > c"))
  skip_if_not_installed("bnlearn")
  expect_equal(edges(bnlearn::arcs(as.bn(result, essential = TRUE))), edges(result$arrows))
})

test_that("notes are named by their kinds", {
  result <- imset(setNames(weather(), c("x", "x", "y")), max_parents = 1)
  expect_match(result$notes[names(result$notes) == "reading"], "repeats a name", all = FALSE)
  expect_match(result$notes[["parent_limit"]], "max_parents")
})

test_that("a result prints, sums up and plots", {
  result <- imset(mixed(), tiers = list(c("season", "hose"), c("a", "c")))
  expect_output(print(result), "optimal")
  expect_equal(summary(result)$variables$arrows_in, c(0, 0, 0, 3))
  expect_output(print(summary(result)), "continuous")
  path <- tempfile(fileext = ".pdf")
  pdf(path, compress = FALSE, useKerning = FALSE)
  plot(result, main = "Lawn")
  dev.off()
  drawn <- readLines(path, warn = FALSE)
  expect_match(drawn, "(season)", fixed = TRUE, useBytes = TRUE, all = FALSE)
})

test_that("a plot's curves follow the picture's", {
  points <- unname(path_points("M1,2V5C1,6 3,6 3,9h2"))
  drawn <- points[, !is.na(points[1, ])]
  expect_equal(drawn[, c(1, 2, 18, 19)], cbind(1:2, c(1, 5), c(3, 9), c(5, 9)))
})

test_that("the other commands give their figures", {
  frame <- weather()
  result <- imset(frame)
  expect_equal(sum(imset_evaluate(result$arcs, frame)$local_scores), result$score)
  expect_equal(imset_compare(imset_learn(frame, "ges"), result)$shd, 0)
  found <- imset_cv(frame, max_parents = c(0, Inf))
  expect_equal(found$trials$max_parents[found$best], Inf)
  expect_equal(imset_inspect(frame)$rows, 400)
  drawn <- imset_sample(result, 2000)
  expect_equal(lapply(drawn, levels), lapply(frame, levels))
  expect_equal(mean(drawn$hose == "on"), mean(frame$hose == "on"), tolerance = 0.1)
  path <- tempfile(fileext = ".lp")
  expect_match(imset_export(frame, path), "imset import")
  expect_true(file.exists(path))
})
