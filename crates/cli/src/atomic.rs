//! Files that are never seen half written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Replaces or makes a file, and syncs it. After an error the old one is as it was. Several
/// processes may do this at once, and the last wins.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = beside(path, &format!(".{:08x}{:x}.new", fastrand::u32(..), std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = (|| {
        if let Ok(old) = fs::metadata(path) {
            // Only root may give a file away, and it is root that would otherwise take one.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, None, Some(old.gid()));
                let _ = fchown(&file, Some(old.uid()), None);
            }
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, path)
    })();
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    // Not every system can sync a folder. The rename is whole either way.
    let folder = path.parent().map(|folder| Path::new(".").join(folder));
    let _ = folder.map(|folder| File::open(folder)?.sync_all());
    written
}

/// Writes and syncs a file that nothing reads until a later [`replace`] points to it.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes).and_then(|()| file.sync_data())
}
