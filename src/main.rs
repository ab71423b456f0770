fn main() -> std::process::ExitCode {
    imset::cli::main()
}
