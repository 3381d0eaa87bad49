//! Where systems keep their fonts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

const EXTENSIONS: [&str; 4] = ["ttf", "otf", "ttc", "otc"];
/// The files that are looked at. All of Google Fonts is a tenth of this.
const MAX_FILES: usize = 50_000;
const MAX_DEPTH: usize = 8;

/// The system's folders, and the user's own. Some may not exist.
pub fn of_system() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    if cfg!(windows) {
        folders.extend(std::env::var_os("WINDIR").map(|windows| Path::new(&windows).join("Fonts")));
        folders.extend(dirs::data_local_dir().map(|data| data.join("Microsoft/Windows/Fonts")));
    } else if cfg!(target_os = "macos") {
        folders.extend(["/System/Library/Fonts", "/Library/Fonts"].map(PathBuf::from));
    } else {
        // The last is where Flatpak shows those of the host.
        folders.extend(["/usr/share/fonts", "/usr/local/share/fonts", "/run/host/fonts"].map(PathBuf::from));
        let shared = std::env::var_os("XDG_DATA_DIRS").unwrap_or_default();
        folders.extend(std::env::split_paths(&shared).filter(|data| data.is_absolute()).map(|data| data.join("fonts")));
        folders.extend(dirs::home_dir().map(|home| home.join(".fonts")));
    }
    folders.extend(dirs::font_dir());
    folders
}

fn has_font_extension(file: &Path) -> bool {
    file.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Each file once, however many links lead to it.
pub fn font_files(folders: &[PathBuf]) -> BTreeSet<PathBuf> {
    let entries = folders.iter().flat_map(|folder| WalkDir::new(folder).follow_links(true).max_depth(MAX_DEPTH));
    let files = entries.flatten().filter(|entry| entry.file_type().is_file() && has_font_extension(entry.path()));
    files.take(MAX_FILES).filter_map(|entry| entry.path().canonicalize().ok()).collect()
}
