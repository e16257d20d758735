//! The message loop.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crossbeam_channel::select;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as NotificationKind, PublishDiagnostics,
};
use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use crate::check::Checked;
use crate::checkers::{Checkers, Job};
use crate::document::Document;
use crate::features;
use crate::files::{Buffers, Surroundings, path_of};
use crate::text::{Encoding, Text};

pub struct Server {
    connection: Connection,
    encoding: Encoding,
    checkers: Checkers,
    /// By the text of their URIs.
    documents: BTreeMap<String, Document>,
    /// Messages that have arrived, and are yet to be handled.
    inbox: VecDeque<Message>,
    is_shut_down: bool,
}

impl Server {
    pub fn new(connection: Connection, encoding: Encoding) -> io::Result<Self> {
        let (checkers, documents, inbox) = (Checkers::start()?, BTreeMap::new(), VecDeque::new());
        Ok(Self { connection, encoding, checkers, documents, inbox, is_shut_down: false })
    }

    pub fn run(mut self) -> io::Result<()> {
        while let Some(message) = self.next_message() {
            match message {
                Message::Request(request) => self.answer(request),
                Message::Notification(notice) if notice.method == Exit::METHOD => break,
                Message::Notification(notice) => drop(self.heed(notice)),
                Message::Response(_) => {}
            }
        }
        let left = || io::Error::other("the editor left without shutting the server down");
        self.is_shut_down.then_some(()).ok_or_else(left)
    }

    /// Publishes diagnostics while it waits.
    fn next_message(&mut self) -> Option<Message> {
        while self.inbox.is_empty() {
            select! {
                recv(self.connection.receiver) -> message => self.inbox.push_back(message.ok()?),
                recv(self.checkers.results) -> result => self.take_up(result.ok()?),
            }
        }
        while let Ok(result) = self.checkers.results.try_recv() {
            self.take_up(result);
        }
        self.inbox.extend(self.connection.receiver.try_iter());
        self.inbox.pop_front()
    }

    fn send(&self, message: impl Into<Message>) {
        // If the editor is gone, the loop ends at its next message.
        self.connection.sender.send(message.into()).ok();
    }

    fn answer(&mut self, request: Request) {
        let Request { id, method, params } = request;
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let answer = if self.is_shut_down {
            Err((ErrorCode::InvalidRequest, "the server is shut down".into()))
        } else if method == "shutdown" {
            self.is_shut_down = true;
            self.documents.clear();
            Ok(serde_json::Value::Null)
        } else if self.is_outdated(uri) {
            Err((ErrorCode::ContentModified, "the text has changed".into()))
        } else {
            features::answer(&method, self.documents.get(uri), params)
        };
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    /// Whether an edit of the document is waiting. Answers to old texts would only make the server lag.
    fn is_outdated(&self, uri: &str) -> bool {
        self.inbox.iter().any(|message| {
            matches!(message, Message::Notification(Notification { method, params })
                if method == DidChangeTextDocument::METHOD && params["textDocument"]["uri"] == uri)
        })
    }

    /// `None` if the notification makes no sense, which the protocol has no way to say.
    fn heed(&mut self, notice: Notification) -> Option<()> {
        match &*notice.method {
            DidOpenTextDocument::METHOD => {
                let opened = params::<DidOpenTextDocument>(notice)?.text_document;
                self.edit(opened.uri, opened.version, &opened.text);
            }
            DidChangeTextDocument::METHOD => {
                let edit = params::<DidChangeTextDocument>(notice)?;
                let text = &edit.content_changes.last()?.text;
                self.edit(edit.text_document.uri, edit.text_document.version, text);
            }
            DidCloseTextDocument::METHOD => {
                let uri = params::<DidCloseTextDocument>(notice)?.text_document.uri;
                self.documents.remove(uri.as_str());
                self.recheck_readers(&uri, &self.buffers());
                self.publish(uri, Vec::new(), None);
            }
            // The file may be new, and one that some spec has missed.
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.recheck(&self.buffers(), |_| true);
            }
            _ => {}
        }
        Some(())
    }

    fn edit(&mut self, uri: Uri, version: i32, typed: &str) {
        let text = Arc::new(Text::new(typed, self.encoding));
        let mut buffers = self.buffers();
        buffers.extend(real_path(&uri).map(|real| (real, (uri.clone(), text.clone()))));
        self.start_check(version, Surroundings::new(uri.clone(), text, buffers.clone()));
        self.recheck_readers(&uri, &buffers);
    }

    fn buffers(&self) -> Buffers {
        let specs = self.documents.values().map(|document| &document.surroundings);
        specs
            .filter_map(|spec| Some((real_path(&spec.uri)?, (spec.uri.clone(), spec.text.clone()))))
            .collect()
    }

    /// Checks the other documents that have read this one, or may be about to.
    fn recheck_readers(&mut self, uri: &Uri, buffers: &Buffers) {
        let Some(real) = real_path(uri) else { return };
        self.recheck(buffers, |Document { surroundings: spec, check, .. }| {
            spec.uri != *uri && (check.is_some() || spec.has_read(&real))
        });
    }

    fn recheck(&mut self, buffers: &Buffers, is_affected: impl Fn(&Document) -> bool) {
        let affected = self.documents.values().filter(|document| is_affected(document));
        let renewed =
            Vec::from_iter(affected.map(|Document { version, surroundings: spec, .. }| {
                (*version, Surroundings::new(spec.uri.clone(), spec.text.clone(), buffers.clone()))
            }));
        renewed.into_iter().for_each(|(version, spec)| self.start_check(version, spec));
    }

    /// Dropping the old document cancels its check.
    fn start_check(&mut self, version: i32, surroundings: Arc<Surroundings>) {
        let key = surroundings.uri.to_string();
        let sizes = self.documents.remove(&key).map(|mut old| std::mem::take(&mut old.sizes));
        let document = Document::new(version, surroundings.clone(), sizes.unwrap_or_default());
        let cancelled = document.check.clone().unwrap_or_default();
        self.documents.insert(key, document);
        self.checkers.jobs.send(Job { surroundings, cancelled }).ok();
    }

    fn take_up(&mut self, (job, checked): (Job, Checked)) {
        let uri = &job.surroundings.uri;
        let current = self.documents.get_mut(uri.as_str()).filter(|_| !job.is_cancelled());
        let Some(document) = current else { return };
        document.check = None;
        if let Some(sizes) = checked.sizes {
            (document.sizes, document.sizes_are_current) = (sizes, true);
        }
        let version = document.version;
        self.publish(uri.clone(), checked.diagnostics, Some(version));
    }

    fn publish(&self, uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32>) {
        let params = PublishDiagnosticsParams { uri, diagnostics, version };
        self.send(Notification::new(PublishDiagnostics::METHOD.into(), params));
    }
}

fn params<N: NotificationKind>(notice: Notification) -> Option<N::Params> {
    serde_json::from_value(notice.params).ok()
}

fn real_path(uri: &Uri) -> Option<PathBuf> {
    path_of(uri)?.canonicalize().ok()
}
