//! Compiles a spec to an exact-cover problem, and runs its `check` and `show` on solutions.
//!
//! Data flows one way: the syntax tree is [resolved](resolve) into a [`program`], which the
//! [machine](eval) runs to fill a [`Model`].

mod builtins;
mod eval;
mod fault;
mod files;
mod instance;
pub mod limits;
mod live;
mod model;
mod program;
mod resolve;
mod value;

pub use builtins::{BUILTINS, Builtin, SOLUTION_WORDS};
pub use eval::Symmetry;
pub use files::{File, FileError, Files, NoFiles, read_text};
pub use instance::{Instance, Params};
pub use live::{Findings, give_up, live};
pub use model::{Distinct, Model, RuleSize};
pub use resolve::{Definition, Outline, Role};
