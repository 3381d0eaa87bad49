//! What the last build into a folder knew. It lies among the user's caches, and may be deleted at any time.
//!
//! The file has two lines of JSON. A build with nothing to do reads only the first.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine_core::text;
use serde::{Deserialize, Serialize};

use super::output::Files;
use super::product::{Product, Warning};
use super::tracking::{Answers, KnownHashes};
use crate::export::ClipSizes;

/// Differs for any two versions of the code that builds.
const PROGRAM: &str = env!("QUINTET_SOURCE_HASH");
/// The cache of a folder that has not been built for this long is deleted.
const LIFETIME: Duration = Duration::from_secs(60 * 24 * 60 * 60);

/// The folder that the caches of a user's builds lie in, if the user has a home.
pub fn user_caches() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("quintet").join("builds"))
}

/// The build as a whole.
#[derive(Default, Serialize, Deserialize)]
pub struct Summary {
    /// All that was asked of the disk.
    pub answers: Answers,
    /// With the manifest.
    pub files: Files,
    pub assets: usize,
    pub clips: ClipSizes,
    pub warnings: Vec<Warning>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Products {
    /// By the paths of their sources.
    pub assets: BTreeMap<String, Product>,
    pub shared_files: Files,
}

#[derive(Default, Serialize, Deserialize)]
struct Heading {
    program: String,
    root: PathBuf,
    hashes: KnownHashes,
    summary: Summary,
}

pub struct Cache {
    file: Option<PathBuf>,
    heading: Heading,
    /// The file, where its second line starts, until that is needed.
    unread: Option<BufReader<File>>,
    /// The second line.
    products: Vec<u8>,
    /// It is of this project, and from this version of the program.
    pub is_usable: bool,
}

impl Cache {
    /// The file in `caches` for the build in `output`.
    pub fn file_for(caches: &Path, output: &Path) -> PathBuf {
        caches.join(format!("{:016x}.json", text::content_hash(output.as_os_str().as_encoded_bytes())))
    }

    pub fn read(file: Option<PathBuf>, root: &Path) -> Self {
        let opened = file.as_ref().and_then(|file| File::open(file).ok());
        let mut unread = opened.map(|opened| BufReader::with_capacity(64 << 10, opened));
        let mut first_line = String::new();
        if let Some(reader) = &mut unread {
            _ = reader.read_line(&mut first_line);
        }
        let heading: Heading = serde_json::from_str(&first_line).unwrap_or_default();
        let is_usable = heading.program == PROGRAM && heading.root == root;
        Self { file, heading, unread, products: Vec::new(), is_usable }
    }

    fn read_second_line(&mut self) {
        if let Some(mut reader) = self.unread.take() {
            _ = reader.read_to_end(&mut self.products);
        }
    }

    pub fn take_hashes(&mut self) -> KnownHashes {
        std::mem::take(&mut self.heading.hashes)
    }

    pub fn summary(&self) -> &Summary {
        &self.heading.summary
    }

    pub fn products(&mut self) -> Products {
        self.read_second_line();
        if self.is_usable { serde_json::from_slice(&self.products).unwrap_or_default() } else { Products::default() }
    }

    pub fn set(&mut self, root: &Path, summary: Summary, products: &Products) {
        if self.file.is_none() {
            return;
        }
        self.heading = Heading { program: PROGRAM.to_owned(), root: root.to_owned(), summary, ..Heading::default() };
        self.unread = None;
        self.products.clear();
        _ = serde_json::to_writer(&mut self.products, products);
    }

    /// A cache that cannot be written only makes the next build slower.
    pub fn store(mut self, hashes: KnownHashes) {
        self.read_second_line();
        self.heading.hashes = hashes;
        if let Some(file) = &self.file {
            _ = self.write(file);
        }
    }

    fn write(&self, file: &Path) -> std::io::Result<()> {
        let folder = file.parent().unwrap_or(file);
        if !file.exists() {
            fs::create_dir_all(folder)?;
            delete_old_caches(folder);
        }
        let mut temporary = tempfile::Builder::new().suffix(".json").tempfile_in(folder)?;
        temporary.write_all(&serde_json::to_vec(&self.heading)?)?;
        temporary.write_all(b"\n")?;
        temporary.write_all(&self.products)?;
        temporary.persist(file)?;
        Ok(())
    }
}

fn delete_old_caches(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(LIFETIME) && entry.path().extension() == Some("json".as_ref()) {
            _ = fs::remove_file(entry.path());
        }
    }
}
