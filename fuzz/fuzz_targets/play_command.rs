#![no_main]

use engine_core::runtime::PlayCommand;

// What a placeholder holds never changes how many arguments there are.
libfuzzer_sys::fuzz_target!(|line: &str| {
    if let Ok(Some(command)) = PlayCommand::parse(line) {
        assert_eq!(command.filled(|_| "a 'b".into()).len(), command.filled(|_| "".into()).len());
    }
});
