use std::collections::HashMap;
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fs, io};

use lsp_server::{Connection, Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

/// A client with a folder of its own. Files are named by their paths in it.
pub struct Editor {
    connection: Connection,
    server: JoinHandle<io::Result<()>>,
    folder: TempDir,
    versions: HashMap<String, i32>,
    /// The diagnostics that have come and are yet to be looked at, by URI.
    published: HashMap<String, Value>,
}

impl Editor {
    pub fn new() -> Self {
        Self::offering(&[])
    }

    pub fn offering(encodings: &[&str]) -> Self {
        let (connection, other) = Connection::memory();
        let server = thread::Builder::new()
            .stack_size(8 << 20)
            .spawn(|| exacta_lsp::serve_on(other))
            .unwrap();
        let folder = tempfile::Builder::new().prefix("é ").tempdir().unwrap();
        let mut editor = Self {
            connection,
            server,
            folder,
            versions: HashMap::new(),
            published: HashMap::new(),
        };
        let capabilities = json!({"general": {"positionEncodings": encodings}});
        editor.request("initialize", json!({"capabilities": capabilities})).unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        let folder = self.folder.path().canonicalize().unwrap();
        format!("file://{}/{file}", folder.display()).replace("é ", "%C3%A9%20")
    }

    pub fn save(&self, file: impl AsRef<Path>, text: &str) {
        let path = self.folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.into(), params).into()).unwrap();
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.connection.sender.send(Request::new(1.into(), method.into(), params).into()).unwrap();
        loop {
            if let Some(result) = self.receive() {
                return result;
            }
        }
    }

    fn receive(&mut self) -> Option<Result<Value, ResponseError>> {
        match self.connection.receiver.recv_timeout(PATIENCE).expect("the server answers") {
            Message::Response(response) => return Some(response.response_result),
            Message::Notification(Notification { params, .. }) => {
                self.published.insert(params["uri"].as_str().unwrap().into(), params);
            }
            Message::Request(request) => panic!("the server asks {request:?}"),
        }
        None
    }

    /// Opens or changes a document, and gives the cursor's position in UTF-16.
    pub fn write(&mut self, file: &str, marked: &str) -> Value {
        let (uri, text) = (self.uri(file), marked.replace('‸', ""));
        let version =
            *self.versions.entry(file.into()).and_modify(|version| *version += 1).or_insert(1);
        if version == 1 {
            let document = json!({"uri": uri, "languageId": "exacta", "version": 1, "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        } else {
            let change = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", change);
        }
        let before = marked.split('‸').next().unwrap().replace("\r\n", "\n");
        let lines = Vec::from_iter(before.split(['\n', '\r']));
        json!({"line": lines.len() - 1, "character": lines[lines.len() - 1].encode_utf16().count()})
    }

    /// Waits for new diagnostics of the document's latest version.
    pub fn diagnostics(&mut self, file: &str) -> Vec<Value> {
        loop {
            match self.published.remove(&self.uri(file)) {
                Some(params) if params["version"] == self.versions[file] => {
                    return params["diagnostics"].as_array().unwrap().clone();
                }
                _ => assert!(self.receive().is_none()),
            }
        }
    }

    pub fn check(&mut self, text: &str) -> Vec<Value> {
        self.write("a.exa", text);
        self.diagnostics("a.exa")
    }

    pub fn ask_at(&mut self, feature: &str, position: &Value) -> Value {
        let params = json!({"textDocument": {"uri": self.uri("a.exa")}, "position": position});
        self.request(&format!("textDocument/{feature}"), params).unwrap()
    }

    /// Asks at the cursor, once the text has been checked.
    pub fn ask(&mut self, feature: &str, marked: &str) -> Value {
        let position = self.write("a.exa", marked);
        self.diagnostics("a.exa");
        self.ask_at(feature, &position)
    }

    pub fn exit(self) -> io::Result<()> {
        self.notify("exit", Value::Null);
        self.server.join().unwrap()
    }
}

/// `line:column-line:column`.
pub fn range(located: &Value) -> String {
    let end =
        |end| format!("{}:{}", located["range"][end]["line"], located["range"][end]["character"]);
    format!("{}-{}", end("start"), end("end"))
}
