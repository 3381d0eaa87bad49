fn main() -> std::process::ExitCode {
    animation_editor::main()
}
