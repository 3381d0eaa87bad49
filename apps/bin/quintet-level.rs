fn main() -> std::process::ExitCode {
    level_editor::main()
}
