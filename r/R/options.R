# Made from src/options/table.rs by scripts/options.

path_arguments <- c(
  "certificate", "columns", "journal", "path", "save_network", "save_table"
)
