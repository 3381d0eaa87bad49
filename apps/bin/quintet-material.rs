fn main() -> std::process::ExitCode {
    material_editor::main()
}
