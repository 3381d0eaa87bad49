fn main() -> std::process::ExitCode {
    player::main()
}
