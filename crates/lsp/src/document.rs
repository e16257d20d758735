//! An open spec, and what is known of it.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use exacta_compiler::RuleSize;

use crate::files::Surroundings;
use crate::syntax::Syntax;

pub struct Document {
    pub version: i32,
    pub surroundings: Arc<Surroundings>,
    /// Those of the last text that compiled.
    pub sizes: Vec<RuleSize>,
    pub sizes_are_current: bool,
    /// The flag that cancels the check under way.
    pub check: Option<Arc<AtomicBool>>,
    syntax: OnceCell<Syntax>,
}

impl Document {
    pub fn new(version: i32, surroundings: Arc<Surroundings>, sizes: Vec<RuleSize>) -> Self {
        let (check, syntax) = (Some(Arc::default()), OnceCell::new());
        Self { version, surroundings, sizes, sizes_are_current: false, check, syntax }
    }

    pub fn syntax(&self) -> &Syntax {
        self.syntax.get_or_init(|| Syntax::new(&self.surroundings))
    }
}

impl Drop for Document {
    fn drop(&mut self) {
        self.check.iter().for_each(|cancelled| cancelled.store(true, Ordering::Relaxed));
    }
}
