skip_if_not_installed("bnlearn")

test_that("bnlearn confirms our scores", {
  ours <- imset(weather(), score = "bdeu", ess = 5)
  expect_equal(ours$score, bnlearn::score(as.bn(ours), weather(), type = "bde", iss = 5))
  ours <- imset(measurements(), score = "bic-g")
  expect_equal(ours$score, bnlearn::score(as.bn(ours), measurements(), type = "bic-g"))
  ours <- imset(mixed(), score = "bic-cg")
  expect_equal(ours$score, bnlearn::score(as.bn(ours), mixed(), type = "bic-cg"))
})

test_that("fitted networks have the parameters that bnlearn would fit", {
  ours <- imset(weather())
  theirs <- bnlearn::bn.fit(as.bn(ours), weather(), method = "bayes", iss = 1)
  expect_equal(coef(as.bn.fit(ours)$`wet grass`), coef(theirs$`wet grass`))
  expect_equal(c(coef(as.bn.fit(ours)$season)), c(coef(theirs$season)))
  for (frame in list(measurements(), mixed())) {
    ours <- imset(frame, score = "bic-cg")
    theirs <- bnlearn::bn.fit(as.bn(ours), frame)
    expect_equal(coef(as.bn.fit(ours)$c), coef(theirs$c))
    expect_equal(sigma(as.bn.fit(ours)$c), sigma(theirs$c), tolerance = 0.03)
  }
  expect_setequal(bnlearn::parents(as.bn(ours), "c"), c("season", "hose", "a"))
  ours <- imset(mixed(), tiers = list(c("season", "hose"), "a", "c"))
  expected <- predict(ours, mixed(), "c", "response")
  expect_equal(predict(as.bn.fit(ours), "c", mixed()), expected)
  expect_error(as.bn.fit(imset(mixed(), whitelist = c("a", "hose"))), "bic-cg")
})

test_that("fitted networks keep the order of levels, and ordered factors", {
  for (frame in list(weather(), mixed())) {
    frame$season <- factor(frame$season, levels(frame$season), ordered = TRUE)
    frame$hose <- factor(frame$hose, c("on", "off"))
    result <- imset(frame, score = if (ncol(frame) == 3) "bic" else "bic-cg")
    ours <- as.bn.fit(result)
    theirs <- bnlearn::bn.fit(as.bn(result), frame)
    expect_equal(lapply(ours, class), lapply(theirs, class))
    expect_equal(lapply(ours, `[[`, "dlevels"), lapply(theirs, `[[`, "dlevels"))
    expect_equal(bnlearn::rbn(ours, 5)[0, ], frame[0, ])
    expect_true(is.finite(logLik(ours, frame)))
    expect_equal(predict(result, frame, "season", "response")[0], frame$season[0])
    expect_equal(imset_sample(result, 5)[0, ], frame[0, ])
  }
})

test_that("the optimum is the best graph that bnlearn's own reading of the lists allows", {
  frame <- measurements(60)
  arcs <- as.matrix(expand.grid(from = names(frame), to = names(frame)))
  arcs <- arcs[arcs[, 1] != arcs[, 2], ]
  subsets <- lapply(0:63, function(bits) arcs[bitwAnd(bits, 2^(0:5)) > 0, , drop = FALSE])
  score_of <- function(arcs) {
    graph <- bnlearn::empty.graph(names(frame))
    bnlearn::arcs(graph) <- arcs
    if (bnlearn::directed(graph)) bnlearn::score(graph, frame) else -Inf
  }
  # bnlearn refuses a cycle.
  scores <- vapply(subsets, function(arcs) tryCatch(score_of(arcs), error = function(e) -Inf), 0)
  expect_equal(sum(is.finite(scores)), 25)
  for (trial in 1:40) {
    lists <- list(whitelist = arcs[sample(6, 2), ], blacklist = arcs[sample(6, 3), ])
    # Its score-based searches refuse an arc that is whitelisted both ways.
    theirs <- suppressWarnings(do.call(bnlearn::pc.stable, c(list(frame), lists)))
    white <- bnlearn::whitelist(theirs)
    is_allowed <- function(arcs) {
      joined <- c(edges(arcs), edges(cbind(from = arcs[, "to"], to = arcs[, "from"])))
      all(edges(white) %in% joined) && !any(edges(arcs) %in% edges(bnlearn::blacklist(theirs)))
    }
    best <- max(scores[vapply(subsets, is_allowed, logical(1))])
    expect_equal(do.call(imset, c(list(frame, score = "bic-g"), lists))$score, best)
  }
})

test_that("an arc against the tiers is refused, but wins over their blacklist as in bnlearn", {
  tiers <- list(c("a", "b"), "c")
  backwards <- bnlearn::tiers2blacklist(tiers)
  lists <- list(measurements(), whitelist = c("c", "a"), blacklist = backwards)
  expect_true("c > a" %in% edges(bnlearn::arcs(do.call(bnlearn::hc, lists))))
  expect_true("c > a" %in% edges(do.call(imset, lists)$arrows))
  expect_error(imset(measurements(), whitelist = c("c", "a"), tiers = tiers), "ruled out")
})

test_that("whitelists and blacklists mean what they do in bnlearn", {
  arc <- data.frame(from = "season", to = "hose")
  both <- rbind(arc, data.frame(from = "hose", to = "season"))
  expect_true("season > hose" %in% edges(imset(weather(), whitelist = arc, blacklist = both)$arcs))
  joined <- imset(weather(), whitelist = both, blacklist = c("wet grass", "hose"))
  expect_length(intersect(edges(joined$arcs), edges(both)), 1)
  tiers <- list("wet grass", c("season", "hose"))
  listed <- imset(weather(), blacklist = bnlearn::tiers2blacklist(tiers))
  expect_false("wet grass" %in% listed$arcs[, "to"])
  expect_equal(listed$score, imset(weather(), tiers = tiers)$score)
  expect_error(imset(weather(), whitelist = c("seasn", "hose")), "season")
})

test_that("bnlearn's graphs are graphs here", {
  theirs <- bnlearn::hc(measurements())
  found <- imset_evaluate(theirs, measurements(), score = "bic-g")
  expect_equal(found$score, bnlearn::score(theirs, measurements()))
  ours <- imset(measurements(), warm_start = theirs)
  empty <- bnlearn::empty.graph(ours$variables)
  expect_equal(imset_compare(ours, empty)$shd, bnlearn::shd(as.bn(ours), empty))
  chain <- imset(measurements()[-2])
  expect_true(all.equal(as.bn(chain, essential = TRUE), bnlearn::cpdag(as.bn(chain))))
})

test_that("a bootstrap's strengths give bnlearn's averaged network", {
  found <- imset_bootstrap(measurements(), replicates = 10)
  strengths <- as.bn.strength(found)
  expect_equal(nrow(strengths), 6)
  averaged <- bnlearn::averaged.network(strengths)
  expect_equal(edges(bnlearn::arcs(averaged)), c("a > c", "b > c"))
})

test_that("an edge whose strength is the threshold is dropped, as in bnlearn, unless that is 1", {
  frame <- measurements(12)
  frame$noise <- rnorm(12)
  shares <- unique(imset_bootstrap(frame, replicates = 10)$bootstrap$strengths$strength)
  expect_true(1 %in% shares && any(shares > 0 & shares < 1))
  for (threshold in setdiff(shares, 0)) {
    found <- imset_bootstrap(frame, replicates = 10, threshold = threshold)
    theirs <- suppressWarnings(bnlearn::averaged.network(as.bn.strength(found)))
    expect_true(all.equal(bnlearn::skeleton(as.bn(found)), bnlearn::skeleton(theirs)))
  }
})
