library(testthat)
library(imset)

# CRAN allows a check two cores.
Sys.setenv(RAYON_NUM_THREADS = 2)

test_check("imset")
