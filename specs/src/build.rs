//! Lists the files of the gallery, so that a new one needs no entry anywhere.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    let mut paths = Vec::new();
    for folder in ["", "lib/", "data/"] {
        for entry in fs::read_dir(root.join(folder))? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if !name.starts_with('.') && (name.ends_with(".exa") || folder == "data/") {
                paths.push(format!("{folder}{name}"));
            }
        }
    }
    paths.sort_by(|a, b| a.trim_end_matches(".exa").cmp(b.trim_end_matches(".exa")));
    let file = |path: &String| {
        let whole = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})");
        format!("File {{ path: {path:?}, text: include_str!({whole}) }},\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("files.rs"), format!("&[{}]", paths.iter().map(file).collect::<String>()))
}
