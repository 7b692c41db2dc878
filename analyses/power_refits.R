# The share of simulated studies in which lmerTest finds an effect. power_check.py runs this.
# Standard input has one study's trials. Its columns x1, x2 and so on code the tested term, and
# each other term has a column of its own.
suppressMessages(library(lmerTest))
given <- commandArgs(TRUE)
model <- as.formula(given[1])
refits <- as.integer(given[2])
error_rate <- as.numeric(given[3])
sds <- setNames(as.numeric(given[4:8]), c("participant", "item", "residual", "p_slope", "i_slope"))
trials <- read.csv(file("stdin"), stringsAsFactors = TRUE)
tested <- grep("^x", names(trials), value = TRUE)
others <- grep("^other", names(trials), value = TRUE)

# The difference between any two levels has this SD, in the units where it varies.
slopes <- function(columns, unit, sd) {
  x <- as.matrix(trials[columns])
  if (all(tapply(x[, 1], unit, var) < 1e-12)) return(0)
  by_level <- matrix(rnorm(nlevels(unit) * (ncol(x) + 1), 0, sd / sqrt(2)), nlevels(unit))
  rowSums(x * (by_level[, -1, drop = FALSE] - by_level[, 1])[unit, , drop = FALSE])
}
p_value <- function() {
  trials$rt <- trials$mean + rnorm(nrow(trials), 0, sds["residual"])
  for (name in c("participant", "item")) {
    unit <- trials[[name]]
    trials$rt <- trials$rt + rnorm(nlevels(unit), 0, sds[name])[unit]
    for (term in c(list(tested), as.list(others))) {
      trials$rt <- trials$rt + slopes(term, unit, sds[paste0(substr(name, 1, 1), "_slope")])
    }
  }
  # lmerTest evaluates its arguments twice, so the trials are drawn first.
  kept <- trials[runif(nrow(trials)) > error_rate, ]
  fit <- suppressWarnings(suppressMessages(lmer(model, kept)))
  contestMD(fit, diag(length(fixef(fit)))[names(fixef(fit)) %in% tested, , drop = FALSE])[[6]]
}
set.seed(1)
cat(mean(replicate(refits, p_value()) < 0.05))
