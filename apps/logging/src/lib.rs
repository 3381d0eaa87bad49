//! Sends what a program says through `log`, and any panic, to a file of bounded size.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use env_logger::{Env, Target};

/// A log of this many bytes is set aside, in place of the one that was set aside before.
const MAX_SIZE: u64 = 1 << 20;

/// Libraries say much that is of no use in a report. `QUINTET_LOG` replaces this, in the form of `RUST_LOG`.
const FILTER: &str = "warn,logging=info,shell=info,viewport=info,player=info,cli=info,engine_core=info,authoring=info";

/// Where this user's logs are kept.
pub fn user_folder() -> PathBuf {
    dirs::state_dir().or_else(dirs::cache_dir).unwrap_or_else(std::env::temp_dir).join("quintet")
}

/// The log of `program`, which all of its windows share.
pub fn file_in(folder: &Path, program: &str) -> PathBuf {
    folder.join(format!("{program}.log"))
}

/// Call it once, first in `main`. A log that cannot be written does not stop the program.
pub fn start(folder: &Path, program: &str) {
    let started = env_logger::Builder::from_env(Env::new().filter_or("QUINTET_LOG", FILTER))
        .target(Target::Pipe(Box::new(LogFile(file_in(folder, program)))))
        .format(|out, record| {
            let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
            writeln!(out, "{time} [{}] {} {}: {}", std::process::id(), record.level(), record.target(), record.args())
        })
        .try_init();
    if started.is_ok() {
        log::info!("{program} {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
        log_panics();
    }
}

fn log_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        log::error!("thread {} {panic}", std::thread::current().name().unwrap_or("without a name"));
        print(panic);
    }));
}

/// Opened for each message, since another window of the program may have set the file aside.
struct LogFile(PathBuf);

impl Write for LogFile {
    fn write(&mut self, message: &[u8]) -> io::Result<usize> {
        let path = &self.0;
        if path.metadata().is_ok_and(|file| file.len() >= MAX_SIZE) {
            fs::rename(path, path.with_extension("old.log"))?;
        }
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        OpenOptions::new().create(true).append(true).open(path)?.write(message)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_holds_the_version_and_the_panic_of_any_thread() {
        let folder = tempfile::tempdir().unwrap();
        start(folder.path(), "sample");
        std::thread::spawn(|| panic!("out of cheese")).join().unwrap_err();
        // Background jobs catch their panics.
        std::panic::catch_unwind(|| panic!("out of bread")).unwrap_err();
        let text = fs::read_to_string(file_in(folder.path(), "sample")).unwrap();
        assert!(text.contains(concat!("sample ", env!("CARGO_PKG_VERSION"))), "{text}");
        assert!(text.contains("out of cheese") && text.contains("out of bread"), "{text}");
    }

    #[test]
    fn a_long_log_is_kept_as_two_files_of_bounded_size() {
        let folder = tempfile::tempdir().unwrap();
        let mut log = LogFile(file_in(folder.path(), "sample"));
        for _ in 0..80 {
            log.write_all(&[b'.'; 1 << 16]).unwrap();
        }
        let files = folder.path().read_dir().unwrap();
        let sizes: Vec<_> = files.map(|file| file.unwrap().metadata().unwrap().len()).collect();
        assert_eq!(sizes, [MAX_SIZE; 2]);
    }
}
