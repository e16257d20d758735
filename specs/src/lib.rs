//! The gallery, for building into a program. The crate is rooted among the specs because a package
//! holds only the files under its root.

pub struct File {
    /// From the gallery's folder, as a spec names it.
    pub path: &'static str,
    pub text: &'static str,
}

static FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// In the order of their names.
pub fn specs() -> impl Iterator<Item = &'static File> {
    FILES.iter().filter(|file| file.is_spec())
}

impl File {
    fn is_spec(&self) -> bool {
        !self.path.contains('/')
    }

    pub fn name(&self) -> &'static str {
        self.path.trim_end_matches(".exa")
    }

    /// The first sentence of the opening comment.
    pub fn summary(&self) -> String {
        let lines: Vec<_> = self.text.lines().map_while(|line| line.strip_prefix("# ")).collect();
        lines.join(" ").split_inclusive(". ").next().unwrap_or_default().trim_end().into()
    }

    /// The definitions and data that it names, in a comment too.
    pub fn companions(&self) -> impl Iterator<Item = &'static File> {
        FILES.iter().filter(|file| !file.is_spec() && self.text.contains(file.path))
    }
}
