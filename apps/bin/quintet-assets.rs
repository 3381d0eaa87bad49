fn main() -> std::process::ExitCode {
    asset_browser::main()
}
