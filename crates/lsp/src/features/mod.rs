//! The answers to requests about one document.

mod completion;
mod definition;
mod formatting;
mod highlighting;
mod hover;

use lsp_server::ErrorCode;
use lsp_types::TextDocumentPositionParams;
use lsp_types::request::{
    Completion, Formatting, GotoDefinition, HoverRequest, Request, SemanticTokensFullRequest,
};
use serde_json::{Value, json};

pub use self::highlighting::legend;
use crate::document::Document;

/// The answer is null for a document that is not open.
pub fn answer(
    method: &str,
    document: Option<&Document>,
    params: Value,
) -> Result<Value, (ErrorCode, String)> {
    let cursor = || {
        let place: TextDocumentPositionParams = serde_json::from_value(params)
            .map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        Ok(document.map(|document| (document, document.surroundings.text.offset(place.position))))
    };
    Ok(match method {
        HoverRequest::METHOD => {
            json!(cursor()?.and_then(|(document, at)| hover::hover(document, at)))
        }
        Completion::METHOD => {
            json!(cursor()?.map(|(document, at)| completion::complete(document, at)))
        }
        GotoDefinition::METHOD => {
            json!(cursor()?.and_then(|(document, at)| definition::find(document, at)))
        }
        Formatting::METHOD => json!(document.map(formatting::edits).transpose()?),
        SemanticTokensFullRequest::METHOD => json!(document.map(highlighting::highlight)),
        _ => return Err((ErrorCode::MethodNotFound, format!("Exacta does not answer {method}"))),
    })
}
