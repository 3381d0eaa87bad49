fn main() -> std::process::ExitCode {
    font_editor::main()
}
