//! Reads a project's files through the functions of a C program.

use std::ffi::{CString, OsString, c_char, c_void};
use std::io;
use std::path::{Component, Path};
use std::sync::{Mutex, PoisonError};

use engine_core::files::{FileReader, PathKind, normalized};

/// No asset is larger, so a greater size is a mistake of the host's, and is not allocated.
const MAX_SIZE: u64 = 1 << 32;
/// A file that is being written may change its size between two calls.
const MAX_ATTEMPTS: usize = 4;

pub type Callback = unsafe extern "C" fn(*mut c_void, *const c_char, *mut c_void, usize) -> i64;

pub struct HostReader {
    pub read: Callback,
    pub list: Option<Callback>,
    pub user: *mut c_void,
    /// Held during each call, unless the host takes several at once.
    pub turn: Option<Mutex<()>>,
}

// SAFETY: the header tells the host that its functions are called on other threads, and how many at a time.
unsafe impl Send for HostReader {}
// SAFETY: as above.
unsafe impl Sync for HostReader {}

fn not_found() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "no such file or directory")
}

/// With forward slashes. The host is never asked for anything outside the root.
fn host_path(path: &Path) -> io::Result<CString> {
    let path = normalized(path);
    let name = |part| if let Component::Normal(name) = part { name.to_str() } else { None };
    let names: Option<Vec<&str>> = path.components().map(name).collect();
    CString::new(names.ok_or_else(not_found)?.join("/")).map_err(|_| not_found())
}

impl HostReader {
    /// Returns the whole size, whatever the room in `buffer`.
    fn call(&self, callback: Callback, path: &CString, buffer: &mut [u8]) -> io::Result<u64> {
        let start = if buffer.is_empty() { std::ptr::null_mut() } else { buffer.as_mut_ptr().cast() };
        let _turn = self.turn.as_ref().map(|turn| turn.lock().unwrap_or_else(PoisonError::into_inner));
        // SAFETY: the host has promised a function of this type, which writes no more than it is given room for.
        let size = unsafe { callback(self.user, path.as_ptr(), start, buffer.len()) };
        u64::try_from(size).map_err(|_| not_found())
    }

    fn contents(&self, callback: Callback, path: &Path) -> io::Result<Vec<u8>> {
        let path = host_path(path)?;
        let mut bytes = Vec::new();
        for _ in 0..MAX_ATTEMPTS {
            let size = self.call(callback, &path, &mut bytes)?;
            if size <= bytes.len() as u64 {
                bytes.truncate(size as usize);
                return Ok(bytes);
            }
            if size > MAX_SIZE {
                return Err(io::Error::other(format!("the reader gives it {size} bytes, over the limit of 4 GiB")));
            }
            bytes.try_reserve_exact(size as usize - bytes.len())?;
            bytes.resize(size as usize, 0);
        }
        Err(io::Error::other("the reader gives it a greater size at each call"))
    }
}

impl FileReader for HostReader {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.contents(self.read, file)
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        let path = host_path(path)?;
        // Folders come first, since a host that calls `fopen` on one may well succeed.
        let is_folder = path.is_empty() || self.list.is_some_and(|list| self.call(list, &path, &mut []).is_ok());
        if is_folder {
            return Ok(PathKind::Folder);
        }
        Ok(PathKind::File { size: self.call(self.read, &path, &mut [])? })
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let lines = self.list.and_then(|list| self.contents(list, folder).ok()).unwrap_or_default();
        let is_name = |name: &&str| !matches!(*name, "" | "." | "..") && !name.contains('/');
        String::from_utf8_lossy(&lines).lines().filter(is_name).map(OsString::from).collect()
    }
}
