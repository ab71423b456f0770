test_that("a factor keeps its order and its unused levels", {
  frame <- weather()
  levels(frame$season) <- c(levels(frame$season), "autumn")
  result <- imset(frame)
  expect_equal(result$status, "optimal")
  expect_equal(states_of(result, "season"), c("winter", "spring", "summer", "autumn"))
  expect_equal(edges(result$arrows), c("hose > wet grass", "season > wet grass"))
})

test_that("an ordered factor is scored by its ranks", {
  frame <- measurements()
  levels <- c("none", "mild", "grave", "dire")
  frame$a <- cut(frame$a, c(-Inf, -1, 0, 1, Inf), levels, ordered_result = TRUE)
  result <- imset(frame)
  expect_equal(result$schema$variables[[1]]$kind, "ordinal")
  expect_equal(states_of(result, "a"), levels)
  expect_equal(result$score, imset(transform(frame, a = as.integer(a)), continuous = "a")$score)
  expect_equal(imset(frame, score = "bdeu")$schema$variables[[1]]$kind, "discrete")
})

test_that("ratings and subjects are judged in a frame as in a file", {
  frame <- transform(measurements(), a = findInterval(a, c(-1, -0.3, 0.3, 1)))
  frame$subject <- factor(rep(1:100, each = 4))
  path <- tempfile(fileext = ".csv")
  write.csv(frame, path, row.names = FALSE)
  result <- imset(frame)
  expect_equal(result$variables, c("a", "b", "c"))
  expect_equal(result$settings$score, "bic-g")
  expect_equal(imset(path)$score, result$score)
})

test_that("tibbles, text, logicals, row names and files give what factors do", {
  frame <- weather()
  score <- imset(frame)$score
  frame$season <- as.character(frame$season)
  frame$hose <- frame$hose == "on"
  row.names(frame) <- paste("row", seq_len(nrow(frame)))
  expect_equal(imset(frame)$score, score)
  path <- tempfile(fileext = ".csv")
  write.csv(frame, path, row.names = FALSE)
  expect_equal(imset(path)$score, score)
  skip_if_not_installed("tibble")
  expect_equal(imset(tibble::as_tibble(frame))$score, score)
})

test_that("every kind of NA is a gap", {
  frame <- cbind(mixed(), count = rep(1:2, 200), flag = rep(c(TRUE, TRUE, FALSE, FALSE), 100))
  holed <- frame
  for (column in seq_along(holed)) holed[column, column] <- NA
  holed$a[7] <- NaN
  holed$hose <- addNA(holed$hose)
  expect_equal(imset(holed, missing = "drop-rows")$score, imset(frame[-(1:7), ])$score)
  expect_equal(imset(holed)$status, "heuristic")
})

test_that("dates, durations, scaled columns and other encodings are read", {
  frame <- weather()
  frame$day <- as.Date("2024-01-01") + as.integer(frame$hose)
  frame$wait <- as.difftime(as.integer(frame$season), units = "mins")
  frame$size <- scale(measurements()$a)
  frame$drink <- rep(iconv(c("caf\u00e9", "tea"), "UTF-8", "latin1"), 200)
  result <- suppressWarnings(imset(frame, score = "bdeu"))
  expect_equal(states_of(result, "day"), c("2024-01-02", "2024-01-03"))
  expect_equal(states_of(result, "wait"), c("60", "120", "180"))
  expect_equal(states_of(result, "drink"), c("caf\u00e9", "tea"))
  expect_length(states_of(result, "size"), 3)
})

test_that("doses, and TRUE among NA, are read from a frame as from a file", {
  frame <- transform(weather(), hose = ifelse(hose == "on", TRUE, NA), dose = c(0.5, 1, 2, 2))
  path <- tempfile(fileext = ".csv")
  result <- imset(frame)
  expect_equal(result$status, "optimal")
  expect_equal(summary(result)$variables$kind, c(rep("discrete", 3), "continuous"))
  for (gap in c("NA", "")) {
    write.csv(frame, path, row.names = FALSE, na = gap)
    expect_equal(imset(path)$score, result$score)
  }
})

test_that("integer64 is read without its package", {
  # The bytes of 5, -7, NA and 2^53 + 1.
  halves <- c(5L, 0L, -7L, -1L, 0L, NA, 1L, 2097152L)
  bits <- readBin(writeBin(halves, raw(), endian = "little"), "double", 4, endian = "little")
  long <- function(bits) structure(rep(bits, length.out = 400), class = "integer64")
  frame <- list2DF(list(hose = weather()$hose, small = long(bits[1:3]), large = long(bits[-2:-3])))
  expect_false(isNamespaceLoaded("bit64"))
  result <- imset(frame, missing = "drop-rows")
  expect_equal(states_of(result, "small"), c("-7", "5"))
  expect_equal(states_of(result, "large"), c("5", "9007199254740993"))
  skip_if_not_installed("bit64")
  expect_identical(long(bits), rep(bit64::as.integer64(c(5, -7, NA, "9007199254740993")), 100))
})

test_that("periods and fractions of a second keep their whole value", {
  frame <- weather()
  frame$at <- as.POSIXct("2024-01-31", "UTC") + rep(c(0, 0.1, 0.75, 1 - 2e-7), 100)
  seconds <- c("", " 00:00:00.100000", " 00:00:00.750000", " 00:00:01")
  expect_equal(states_of(imset(frame), "at"), paste0("2024-01-31", seconds))
  skip_if_not_installed("lubridate")
  periods <- lubridate::period(c("5S", "1H 2M 5S", "3d 5S", "1y 2m 5S"))
  for (spans in list(periods, lubridate::as.duration(periods))) {
    frame$at <- rep(spans, 100)
    expect_equal(as.numeric(states_of(imset(frame), "at")), lubridate::period_to_seconds(periods))
  }
})

test_that("a column that is left out is not read", {
  expected <- imset(weather())
  odd <- list(as.list(1:400), diag(400), weather(), rep(1i, 400), rep("\xff", 400))
  for (column in odd) {
    frame <- weather()
    frame$odd <- column
    expect_equal(imset(frame, exclude = "odd")$score, expected$score)
    expect_equal(predict(expected, frame, "hose"), predict(expected, weather(), "hose"))
    expect_error(imset(frame), "column `odd` holds", class = "imset_error")
  }
})

test_that("repeated names are made distinct, with a note", {
  result <- imset(setNames(weather(), c("x", "x", "1")))
  expect_equal(result$variables, c("x", "x_2", "1"))
  expect_match(result$notes, "repeats a name", all = FALSE)
  expect_equal(imset(unname(weather()))$score, result$score)
})

test_that("what cannot be read is a clear error", {
  expect_error(imset(data.frame()), "no columns", class = "imset_input_error")
  expect_error(imset(weather()[0, ]), "no rows")
  expect_error(imset(data.frame(a = 1:2, b = I(list(1, 2)))), "column `b` holds lists")
  expect_error(imset(data.frame(a = 1:2, b = c("\xff", "x"))), "`b` holds .* not valid UTF-8")
  expect_error(imset(1:3), "`data` must be a data frame")
})

test_that("an SPSS file's labels are levels, and its missing codes gaps", {
  skip_if_not_installed("haven")
  frame <- setNames(weather(), c("season", "hose", "wet"))
  coded <- frame
  codes <- replace(as.numeric(frame$season), 1:5, 9)
  labels <- c(winter = 1, spring = 2, summer = 3, refused = 9)
  coded$season <- haven::labelled_spss(codes, labels, na_values = 9)
  coded$scale <- haven::labelled(rep(c(1, 2, 3, 4), 100), c(low = 1, high = 4))
  frame$scale <- rep(1:4, 100)
  path <- tempfile(fileext = ".sav")
  haven::write_sav(coded, path)
  for (user_na in c(TRUE, FALSE)) {
    result <- imset(haven::read_sav(path, user_na = user_na), missing = "drop-rows")
    expect_equal(states_of(result, "season")[1:3], levels(frame$season))
    expect_equal(states_of(result, "scale"), as.character(1:4))
    expect_equal(result$stats$rows, 395)
  }
  result <- imset(haven::read_sav(path, user_na = TRUE), missing = "drop-rows")
  expect_equal(result$score, imset(frame[-(1:5), ])$score)
})

test_that("labelled columns in new rows are read as the training table's were", {
  skip_if_not_installed("haven")
  plain <- transform(weather(), season = as.numeric(season))
  coded <- plain
  coded$season <- haven::labelled(plain$season, c(coldest = 1, warmest = 3))
  # Every value in these rows has a label.
  rows <- which(plain$season != 2)
  expected <- predict(imset(plain), plain[rows, ], "hose")
  expect_equal(predict(imset(coded), coded[rows, ], "hose"), expected)
  held_out <- function(frame) imset_evaluate(imset(frame), frame, test = frame[rows, ])$test
  expect_equal(held_out(coded), held_out(plain))
})
