# Pins what lmerTest and lme4 say of models with slopes. In this folder: Rscript slopes.R
suppressMessages(library(lmerTest))
gaps <- subset(read.csv("simulated.csv"), draw > 0.1)
pinned <- c()
pin <- function(name, ...) pinned[name] <<- paste(signif(unlist(c(...)), 9), collapse = " ")

# Slopes for both factors and a third one nested in the first, with gaps.
sloped <- transform(gaps, half = ifelse(draw > 0.55, 0.5, -0.5), long = as.numeric(length > 6))
person <- as.integer(factor(sloped$participant))
sloped$y <- with(sloped, rt + 40 * sin(person) * x + 60 * cos(2 * person) * half +
  90 * sin(as.integer(factor(item))) * half + 70 * cos(3 * person + 5 * long))
fit <- lmer(y ~ x + half + (1 + x | participant) + (0 + half | participant) + (1 + half | item) +
  (1 | participant:long), sloped, control = lmerControl(optimizer = "bobyqa"))
pin("lmer_slopes", coef(summary(fit))[, 1:3], sigma(fit))
pin("lmer_slopes_f", contestMD(fit, diag(3)[2:3, ])[c("F value", "NumDF", "DenDF", "Pr(>F)")])
pin("lmer_slopes_items", VarCorr(fit)$item)
pin("lmer_slopes_fitted", head(fitted(fit)))
fit <- glmer(y > 760 ~ x + half + (1 + x || participant) + (1 | item), sloped, binomial,
             control = glmerControl(optimizer = "bobyqa", tolPwrss = 1e-10))
pin("glmer_slopes", coef(summary(fit))[, 1:2])
pin("glmer_slopes_fitted", head(fitted(fit)))
sloped$stars <- ordered(pmin(5, pmax(1, round(sloped$rating + sin(person) * sloped$x))))
fit <- ordinal::clmm(stars ~ x + half + (1 + x | participant) + (1 | item), data = sloped)
pin("clmm_slopes", coef(summary(fit))[, 1:2])

versions <- sapply(c("base", "lme4", "lmerTest", "ordinal"), function(p) format(packageVersion(p)))
writeLines(c(paste("#", paste(names(versions), versions, collapse = "; ")),
             paste(names(pinned), pinned, sep = ",")), "slopes.csv")
