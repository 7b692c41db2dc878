# Run with Rscript analysis.R, or with source() after setwd() to this folder.
# It needs install.packages("{{ "ordinal" if family == "ordinal" else "lmerTest" }}").
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script, fixed = TRUE)) else "."
text <- {{ text }}
trials <- read.csv(file.path(folder, "trials.csv"), encoding = "UTF-8", na.strings = "",
                   colClasses = setNames(rep("factor", length(text)), text))

# Each level is compared with the first, in contrasts that sum to zero: -0.5 and 0.5 for two.
coded <- function(x, levels) {
  x <- factor(x, levels)
  contrasts(x) <- contr.treatment(levels) - 1 / length(levels)
  x
}
center <- function(x) x - mean(x)
{% for line in lines %}
{{ line }}
{% endfor %}

fixed <- ~ {{ fixed }}
formula <- {{ "graded" if family == "ordinal" else "outcome" }} ~ {{ fixed }} + {{ random }}
{% if family == "gaussian" %}
model <- lmerTest::lmer(formula, trials, REML = TRUE)
beta <- lme4::fixef(model)
test <- function(rows) lmerTest::contestMD(model, rows)[3:6]
{% else %}
{% if family == "binomial" %}
# At the default tolPwrss, the standard errors of a small study can be 2% too low.
model <- lme4::glmer(formula, trials, family = binomial,
                     control = lme4::glmerControl(optimizer = "bobyqa", tolPwrss = 1e-10))
beta <- lme4::fixef(model)
covariance <- as.matrix(vcov(model))
{% else %}
model <- ordinal::clmm(formula, data = trials)
# The thresholds stand for the intercept, which is therefore 0.
beta <- c(0, model$beta)
covariance <- matrix(0, length(beta), length(beta))
covariance[-1, -1] <- vcov(model)[names(model$beta), names(model$beta)]
{% endif %}
test <- function(rows) {
  b <- rows %*% beta
  chisq <- drop(t(b) %*% solve(rows %*% covariance %*% t(rows), b))
  data.frame(chisq, df = nrow(rows), p = pchisq(chisq, nrow(rows), lower.tail = FALSE))
}
{% endif %}
print(summary(model), correlation = FALSE)

# Each term as a whole, with the covariates held at these values.
reference <- list({{ reference }})
centred <- trials
for (name in names(reference)) {
  centred[[name]] <- sweep(as.matrix(trials[[name]]), 2, reference[[name]])
}
columns <- model.matrix(fixed, trials)
effects <- zapsmall(qr.solve(model.matrix(fixed, centred), columns), 12)
labels <- attr(terms(fixed), "term.labels")
tests <- do.call(rbind, lapply(seq_along(labels), function(term) {
  cbind(term = labels[term], test(effects[attr(columns, "assign") == term, , drop = FALSE]))
}))
print(tests)
{% if pairs %}

# The model's means and their differences, on its own scale.
factors <- {{ factors }}
grid <- expand.grid(lapply(trials[factors], levels))
for (name in factors) grid[[name]] <- coded(grid[[name]], levels(trials[[name]]))
for (name in names(reference)) grid[[name]] <- rep(1, nrow(grid)) %o% reference[[name]]
mean_row <- function(at) {
  among <- Reduce(`&`, Map(function(name, level) grid[[name]] == level, names(at), at))
  colMeans(model.matrix(fixed, grid)[among, , drop = FALSE])
}
contrast <- function(row) data.frame(estimate = sum(row * beta), p = rev(test(t(row)))[[1]])
pair <- function(factor, first, second, ...) {
  rows <- sapply(c(first, second), function(it) mean_row(c(setNames(list(it), factor), list(...))))
  means <- drop(beta %*% rows)
  data.frame(factor, at = paste(c(...), collapse = ", "), first, second, mean_first = means[[1]],
             mean_second = means[[2]], contrast(rows[, 2] - rows[, 1]))
}
pairs <- rbind(
{% for factor, first, second, at in pairs %}
  pair("{{ factor }}", {{ first }}, {{ second }}{{ at }}){{ "," if not loop.last }}
{% endfor %}
)
pairs$p_holm <- ave(pairs$p, pairs$factor, pairs$at, FUN = function(p) p.adjust(p, "holm"))
print(pairs)
{% endif %}
{% if planned %}
planned <- rbind(
{% for row in planned %}
  contrast({{ row }}){{ "," if not loop.last }}
{% endfor %}
)
print(planned)
{% endif %}
{% if units %}

# The ANOVA on each participant's or item's means, with type III sums of squares.
by_unit <- function(unit, trials, labels, names) {
  factors <- unique(unlist(strsplit(labels, ":")))
  trials[[unit]] <- factor(trials[[unit]])
  for (name in factors) trials[[name]] <- coded(trials[[name]], levels(factor(trials[[name]])))
  varies <- sapply(factors, function(it) any(rowSums(table(trials[c(unit, it)]) > 0) > 1))
  within <- factors[varies]
  means <- tapply(trials$outcome, trials[c(unit, within)], mean)
  means <- na.omit(matrix(means, nrow(means), dimnames = list(rownames(means))))
  units <- trials[match(rownames(means), trials[[unit]]), ]
  between <- reformulate(c("1", if (any(!varies)) paste(factors[!varies], collapse = "*")))
  x <- model.matrix(between, units)
  parts <- c("", attr(terms(between), "term.labels"))[attr(x, "assign") + 1]
  do.call(rbind, lapply(labels, function(label) {
    term <- strsplit(label, ":")[[1]]
    scores <- means %*% Reduce(function(so_far, it) {
      size <- nlevels(trials[[it]])
      (if (it %in% term) contr.poly(size) else matrix(1, size)) %x% so_far
    }, within, matrix(1))
    own <- sapply(strsplit(parts, ":"), setequal, setdiff(term, within))
    error <- sum(qr.resid(qr(x), scores)^2)
    without <- if (all(own)) sum(scores^2) else sum(qr.resid(qr(x[, !own, drop = FALSE]), scores)^2)
    df1 <- sum(own) * ncol(scores)
    df2 <- (nrow(x) - ncol(x)) * ncol(scores)
    f <- (without - error) / df1 / (error / df2)
    data.frame(term = names[labels == label], f, df1, df2, p = pf(f, df1, df2, lower.tail = FALSE))
  }))
}
{% for unit in units %}
by_{{ unit }} <- rbind(
{% for arguments in anovas %}
  by_unit("{{ unit }}", {{ arguments }}){{ "," if not loop.last }}
{% endfor %}
)
print(by_{{ unit }})
{% endfor %}
{% if units | length == 2 %}
f1 <- by_participant$f
f2 <- by_item$f
min_f <- data.frame(term = by_item$term, f = f1 * f2 / (f1 + f2), df1 = by_item$df1,
                    df2 = (f1 + f2)^2 / (f1^2 / by_item$df2 + f2^2 / by_participant$df2))
min_f <- transform(min_f, p = pf(f, df1, df2, lower.tail = FALSE))
print(min_f)
{% endif %}
{% endif %}
