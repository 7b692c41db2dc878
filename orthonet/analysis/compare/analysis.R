# Run with Rscript analysis.R, or with source() after setwd() to this folder.
# It needs install.packages(c("lmerTest", "ordinal")).
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."

# Items such as "true" and raters such as "007" or "NA" stay text.
trials <- read.csv(file.path(folder, "trials.csv"), encoding = "UTF-8", na.strings = "",
                   colClasses = c(participant = "factor", item = "factor"))

cells <- aggregate(cbind(rating, predictor) ~ participant + item, trials, mean)
items <- aggregate(cbind(rating, predictor) ~ item, cells, mean)
within <- var(trials$predictor - ave(trials$predictor, trials$item)) / var(trials$predictor)
if (isTRUE(within > 0.5)) {
  cat("The predictor varies within items, so item means cannot show its effect.\n")
} else {
  regression <- lm(rating ~ predictor, items)
  print(summary(regression))
}

if (nlevels(trials$participant) > 1) {
  predictors <- c("predictor", "length")
  if (var(trials$length) == 0 || all(trials$length == trials$predictor)) predictors <- "predictor"
  terms <- predictors
  for (unit in c("participant", "item")) {
    terms <- c(terms, sprintf("(1 | %s)", unit))
    # A predictor has a slope if it varies within units that have enough trials.
    for (name in predictors) {
      varies <- tapply(trials[[name]], trials[[unit]], function(x) length(unique(x)) > 1)
      if (mean(varies) > 0.1 && nrow(trials) / length(varies) > 2.5) {
        trials[[paste0(name, "_centred")]] <- trials[[name]] - mean(trials[[name]])
        terms <- c(terms, sprintf("(0 + %s_centred | %s)", name, unit))
      }
    }
  }
  model <- reformulate(terms, "rating")
  linear <- lmerTest::lmer(model, trials, REML = TRUE)
  print(summary(linear))

  points <- sort(unique(trials$rating))
  graded <- transform(trials, rating = factor(rating, points, ordered = TRUE))
  if (length(points) == 2) {
    # The log odds of the higher response.
    logistic <- lme4::glmer(model, graded, family = binomial)
    print(summary(logistic))
  } else if (length(points) <= 11 || (all(points %% 1 == 0) && diff(range(points)) <= 20)) {
    cumulative <- ordinal::clmm(model, data = graded)
    print(summary(cumulative))
  }
}
