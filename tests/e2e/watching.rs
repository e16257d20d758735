//! `solve --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::shell::Shell;

const PATIENCE: Duration = Duration::from_secs(60);
/// It warns, and then tests more solutions than it can ever finish.
const ENDLESS: &str = "let idle = 1
    items { primary a[1..60] }
    options { for i in 1..60, k in 1..2 { o[i, k]: a[i] } }
    check len(chosen(o)) == 0";

struct Watch {
    child: Child,
    /// Of both outputs. It closes once the watch and all its runs have ended.
    lines: Receiver<String>,
}

impl Watch {
    fn new(shell: &Shell, arguments: &str) -> Self {
        let line = format!("TMPDIR=. exec exacta solve --watch {arguments} 2>&1");
        let mut child = shell.command(&line).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    #[track_caller]
    fn prints(&self, wanted: &str) {
        loop {
            let line = self.lines.recv_timeout(PATIENCE).expect(wanted);
            assert!(!line.contains('\x1b'), "{line:?}");
            if line.contains(wanted) {
                return;
            }
        }
    }

    fn end(&mut self, shell: &Shell, signal: &str) -> Option<i32> {
        shell.output(&format!("kill -{signal} {}", self.child.id()));
        let end =
            std::iter::repeat_with(|| self.lines.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected), "a process is left");
        self.child.wait().unwrap().code()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_change_to_any_input_solves_again() {
    let shell = Shell::new();
    let spec = r#"use "lib/b.exa"; param d = ""; param e = ""
        show { print "a1 {b} {read("c.txt")} {d} {read(e)}" }"#;
    shell.write("in/a.exa", spec);
    for (name, text) in
        [("in/lib/b.exa", "let b = 1"), ("in/c.txt", "c1"), ("d", "d1"), ("e", "e1")]
    {
        shell.write(name, text);
    }
    let mut watch = Watch::new(&shell, "in/a.exa -D d=@d -D e=e");
    watch.prints("a1 1 c1 d1 e1");
    for (edit, result) in [
        ("sed s/a1/a2/ in/a.exa > draft; mv draft in/a.exa", "a2 1 c1 d1 e1"),
        ("echo 'let b = 2' > in/lib/b.exa", "a2 2 c1 d1 e1"),
        ("printf c2 > in/c.txt", "a2 2 c2 d1 e1"),
        ("echo d2 > d", "a2 2 c2 d2 e1"),
        ("printf e2 > e", "a2 2 c2 d2 e2"),
        ("echo 'let b =' > in/lib/b.exa", "error[syntax]"),
        ("rm -r in/lib", "error[unreadable]"),
        ("mkdir in/lib; echo 'let b = 3' > in/lib/b.exa", "a2 3 c2 d2 e2"),
        ("mv in/a.exa away", "cannot read in/a.exa"),
        ("mv away in/a.exa", "a2 3 c2 d2 e2"),
    ] {
        watch.prints("watching for changes");
        shell.output(edit);
        watch.prints(result);
    }
    watch.prints("watching for changes");
    assert!(watch.lines.recv_timeout(Duration::from_millis(300)).is_err(), "it ran with no change");
    assert_eq!(watch.end(&shell, "INT"), Some(130));
    assert!(!shell.output("ls").contains("exacta-watch"));
}

#[test]
fn a_change_abandons_a_search_and_a_limit_ends_only_the_run() {
    for (flags, sign) in [("", "warning[unused]"), ("--time-limit 500ms", "error[stopped]")] {
        let shell = Shell::new();
        shell.write("a.exa", ENDLESS);
        let mut watch = Watch::new(&shell, &format!("a.exa --threads 1 {flags}"));
        watch.prints(sign);
        shell.write("a.exa", "show { print 6 * 7 * 1000 }");
        watch.prints("42000");
        assert_eq!(watch.end(&shell, "TERM"), Some(130));
    }
}

#[test]
fn no_search_outlives_its_watch() {
    for (signal, status) in [("INT", Some(130)), ("KILL", None)] {
        let shell = Shell::new();
        shell.write("a.exa", ENDLESS);
        let mut watch = Watch::new(&shell, "a.exa --threads 1");
        watch.prints("warning[unused]");
        assert_eq!(watch.end(&shell, signal), status);
    }
}
