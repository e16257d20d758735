use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use exacta_compiler::{Instance, NoFiles, Params, live};
use exacta_diagnostic::Source;

fn compiles(spec: &str) -> bool {
    Instance::compile(Source::new("a.exa", spec), Arc::new(NoFiles), &Params::default()).is_ok()
}

#[test]
fn a_cancelled_compilation_gives_up() {
    for cancelled in [false, true] {
        let flag = Arc::new(AtomicBool::new(cancelled));
        let (compiled, findings) = live(flag, || compiles("items { primary a[1..9] }"));
        assert_eq!((compiled, findings.sizes.is_some()), (!cancelled, !cancelled));
    }
}

#[test]
fn the_tighter_limits_end_with_the_live_compilation() {
    for spec in ["assert len(1..3_000_000) > 0", "for i in 1..9_000_000 { assert true }"] {
        let (compiled, findings) = live(Arc::default(), || compiles(spec));
        assert!(!compiled && findings.gave_up, "{spec}");
        assert!(compiles(spec), "{spec}");
    }
}
