//! Agrees with the editor on what the server does.

use std::io;

use lsp_server::Connection;
use lsp_types::{
    CompletionOptions, InitializeResult, OneOf, PositionEncodingKind, SemanticTokensFullOptions,
    SemanticTokensOptions, ServerCapabilities, ServerInfo, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};

use crate::features::legend;
use crate::text::Encoding;

pub fn initialize(connection: &Connection) -> io::Result<Encoding> {
    let (id, params) = connection.initialize_start().map_err(io::Error::other)?;
    let offered = params["capabilities"]["general"]["positionEncodings"].as_array();
    let (encoding, kind) = match offered {
        Some(kinds) if kinds.contains(&"utf-8".into()) => {
            (Encoding::Utf8, PositionEncodingKind::UTF8)
        }
        _ => (Encoding::Utf16, PositionEncodingKind::UTF16),
    };
    let version = Some(env!("CARGO_PKG_VERSION").into());
    let result = InitializeResult {
        capabilities: capabilities(kind),
        server_info: Some(ServerInfo { name: "exacta".into(), version }),
    };
    connection.initialize_finish(id, serde_json::to_value(result)?).map_err(io::Error::other)?;
    Ok(encoding)
}

fn capabilities(encoding: PositionEncodingKind) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let tokens = SemanticTokensOptions {
        legend: legend(),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(sync.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(CompletionOptions::default()),
        definition_provider: Some(OneOf::Left(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        ..Default::default()
    }
}
