# Simulates a small study and pins what R says about it. In this folder: Rscript reference.R
# The first line of reference.csv gives the versions that made it.
suppressMessages({ library(psych); library(lmerTest); library(car) })
set.seed(1)
items <- data.frame(item = sprintf("i%02d", 1:40), x = round(rgamma(40, 2), 3), length = 5:8)
items$other <- round(items$x + rnorm(40), 3)
d <- merge(data.frame(participant = sprintf("p%02d", 1:9)), items)
impression <- 0.4 * d$x - 0.1 * d$length + rnorm(40, 0, 0.5)[factor(d$item)] +
  rnorm(9, 0, 0.3)[factor(d$participant)] + rnorm(nrow(d), 0, 0.8)
d$rating <- as.integer(cut(impression, quantile(impression, 0:5 / 5), include.lowest = TRUE))
d$rt <- round(700 + 90 * impression + rnorm(9, 0, 120)[factor(d$participant)])
d$draw <- round(runif(nrow(d)), 2)
write.csv(d, "simulated.csv", row.names = FALSE, quote = FALSE)

pinned <- c()
pin <- function(name, ...) pinned[name] <<- paste(signif(unlist(c(...)), 9), collapse = " ")
wide <- function(d) tapply(d$rating, d[c("item", "participant")], mean)
gaps <- d[d$draw > 0.1, ]
sparse <- d[d$draw > 0.65, ]

for (name in c("d", "gaps")) {
  a <- psych::alpha(wide(get(name)), warnings = FALSE)
  pin(paste0("alpha_", name), a$total$raw_alpha, a$feldt$lower.ci, a$feldt$upper.ci)
}
icc <- ICC(wide(d), lmer = FALSE)$results
for (i in 1:6) pin(icc$type[i], icc[i, c("ICC", "lower bound", "upper bound")])
pin("icc_gaps", ICC(wide(gaps), lmer = TRUE)$results$ICC[2:3])
pin("oneway_sparse", anova(lm(rating ~ item, sparse))[["Mean Sq"]])
pin("r_with_others", sapply(1:9, function(i) cor(wide(d)[, i], rowMeans(wide(d)[, -i]))))

d$bin <- ave(d$rt, d$participant,
             FUN = function(x) cut(x, quantile(x, 0:5 / 5), include.lowest = TRUE, labels = FALSE))
for (name in c("rating", "bin")) {
  cells <- aggregate(list(x = d$x), list(participant = d$participant, level = factor(d[[name]])), mean)
  fit <- summary(aov(x ~ level + Error(participant / level), cells))[[2]][[1]]
  pin(paste0("aov_", name), fit[1, "F value"], fit$Df, fit[1, "Pr(>F)"])
  pin(paste0("eta_", name), fit[1, "Sum Sq"] / c(sum(fit[["Sum Sq"]]), var(cells$x) * 44))
  means <- tapply(cells$x, cells[1:2], mean)
  s <- summary(Anova(lm(means ~ 1), idata = data.frame(level = factor(1:5)), idesign = ~level, type = 3))
  pin(paste0("sphericity_", name), s$sphericity.tests[1, ], s$pval.adjustments[1, 1:2])
  trend <- t.test(means %*% (-2:2) / 10)
  pin(paste0("trend_", name), trend$estimate, trend$conf.int, trend$statistic^2, trend$p.value)
}

items$mean <- rowMeans(wide(d))
line <- lm(mean ~ x, items)
pin("lm", summary(line)$r.squared, coef(line), coef(summary(line))[2, c(2, 4)], confint(line)[2, ])
pin("cor", cor.test(items$x, items$mean)[c("estimate", "conf.int")])
small <- lm(mean ~ other + length, items)
full <- update(small, . ~ . + x)
pin("added", summary(small)$r.squared, summary(full)$r.squared, anova(small, full)[2, c("F", "Res.Df", "Pr(>F)")])
r <- cor(items[c("mean", "x", "other")])
pin("williams", r.test(40, r12 = r[1, 2], r13 = r[1, 3], r23 = r[2, 3])[c("t", "p")])

repeats <- rbind(gaps, transform(sparse, rating = pmin(5, rating + 1)))
swapped <- d[d$item <= "i07", ]
for (name in c("d", "sparse", "repeats", "swapped")) {
  centred <- transform(get(name), cx = x - mean(x), clength = length - mean(length))
  fit <- lmer(rating ~ x + length + (1 + cx + clength || participant) + (1 | item), centred,
              control = lmerControl(optimizer = "bobyqa"))
  intercepts <- subset(as.data.frame(VarCorr(fit)), var1 == "(Intercept)")
  sds <- setNames(intercepts$sdcor, sub("[.].*", "", intercepts$grp))
  pin(paste0("lmer_", name), coef(summary(fit))[, 1:3], sds[c("participant", "item")], sigma(fit))
}

versions <- sapply(c("base", "psych", "lme4", "lmerTest", "car"), function(p) format(packageVersion(p)))
writeLines(c(paste("#", paste(names(versions), versions, collapse = "; ")),
             paste(names(pinned), pinned, sep = ",")), "reference.csv")
