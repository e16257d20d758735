//! From an edit to its diagnostics in `exacta lsp`, against one `exacta check`, on each gallery spec.

use std::io::{BufReader, BufWriter};
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::process::{Lab, Problem};
use crate::shown;

/// The sides take turns, and the median of each counts.
const ROUNDS: usize = 31;

struct Server {
    input: BufWriter<ChildStdin>,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn notify(&mut self, method: &str, params: Value) -> io::Result<()> {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input)
    }

    fn request(&mut self, method: &str, params: Value) -> io::Result<()> {
        Message::from(Request::new(0.into(), method.into(), params)).write(&mut self.input)?;
        Message::read(&mut self.output).map(drop)
    }

    /// The time until the server finds the text free of mistakes.
    fn edit(&mut self, method: &str, params: Value) -> Result<Duration, Problem> {
        let start = Instant::now();
        self.notify(method, params)?;
        match Message::read(&mut self.output)? {
            Some(Message::Notification(found)) if found.params["diagnostics"] == json!([]) => {
                Ok(start.elapsed())
            }
            other => Err(Problem::Failed(format!("the server answers {other:?}"))),
        }
    }
}

pub fn run(lab: &Lab) -> Result<(), Problem> {
    let mut rows = Vec::new();
    for entry in fs::read_dir("specs")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".exa") {
            let [edit, check] = measure(lab, &format!("specs/{name}"))?;
            rows.push((edit.div_duration_f64(check), name, edit, check));
        }
    }
    rows.sort_by(|a, b| a.0.total_cmp(&b.0));
    println!("| of {} specs | spec | edit to diagnostics | `exacta check` | ratio |", rows.len());
    println!("|---|---|--:|--:|--:|");
    for (which, row) in [("worst ratio", rows.last()), ("median", rows.get(rows.len() / 2))] {
        let (ratio, name, edit, check) = row.ok_or(Problem::Missing("specs/ is empty".into()))?;
        println!("| {which} | {name} | {} | {} | {ratio:.2} |", shown(*edit), shown(*check));
    }
    Ok(())
}

/// The times of an edit and of the command.
fn measure(lab: &Lab, path: &str) -> Result<[Duration; 2], Problem> {
    let mut process =
        lab.command("exacta lsp", "")?.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = process.stdin.take().zip(process.stdout.take()).expect("both are piped");
    let mut server = Server { input: BufWriter::new(input), output: BufReader::new(output) };
    server.request("initialize", json!({"capabilities": {}}))?;
    server.notify("initialized", json!({}))?;

    let (uri, text) = (uri(path)?, fs::read_to_string(path)?);
    let document = json!({"uri": uri, "languageId": "exacta", "version": 0, "text": text});
    server.edit("textDocument/didOpen", json!({"textDocument": document}))?;
    let (mut edits, mut checks) = (Vec::new(), Vec::new());
    for version in 1..=ROUNDS {
        let change = json!({
            "textDocument": {"uri": uri, "version": version},
            "contentChanges": [{"text": format!("{text}# edit {version}\n")}],
        });
        edits.push(server.edit("textDocument/didChange", change)?);
        checks.push(lab.measure("exacta check {input}", path, None)?.time);
    }
    server.request("shutdown", Value::Null)?;
    server.notify("exit", Value::Null)?;
    process.wait()?;
    Ok([edits, checks].map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1))
}

fn uri(path: &str) -> io::Result<String> {
    let real = fs::canonicalize(path)?.display().to_string();
    let escaped = |byte: u8| if byte == b'/' { "/".into() } else { format!("%{byte:02X}") };
    Ok(format!("file://{}", String::from_iter(real.bytes().map(escaped))))
}
