# The steps of docs/tutorial.md, on a data frame. Run it from the project's root.
library(imset)
frame <- read.csv("data/clinic.csv", na.strings = "", stringsAsFactors = TRUE)

# 1. Inspect the table. It warns that `weight` is read as a variable.
print(imset_inspect(frame))

# 2. Find the network. The proof covers the table with its gaps filled.
result <- imset(frame, weights = "weight")
print(result)

# 3. Add what you know, and ask how sure it is. Nothing here causes age or sex.
tiers <- list(c("age", "sex"), c("smoker", "exercise", "bmi", "systolic", "headaches"))
informed <- imset(frame, weights = "weight", tiers = tiers, edge_support = TRUE)
print(informed$edge_support)
print(confint(informed))
write_imset(informed, "report.html")
plot(informed)

# 4. Fill the blanks, or predict from whatever cells a row has.
print(head(imset_impute(informed, frame)))
patients <- data.frame(age = c(30, 70), smoker = c("no", "yes"), bmi = c(21, 32))
risks <- predict(informed, patients, target = "headaches")
print(risks)

# 5. Estimate the effect, from the table with its gaps.
smoking <- imset_effect(informed, frame, cause = "smoker", outcome = "systolic")
print(smoking)
