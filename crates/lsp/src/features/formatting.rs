use exacta_compiler::limits::LIVE_SPEC_BYTES;
use lsp_server::ErrorCode;
use lsp_types::{Position, Range, TextEdit};

use crate::document::Document;

/// A text with a syntax error stays as it is. Its diagnostics say why.
pub fn edits(document: &Document) -> Result<Vec<TextEdit>, (ErrorCode, String)> {
    let text = &document.surroundings.text;
    if text.content.len() > LIVE_SPEC_BYTES {
        let why = "this spec is too large to format in the editor; run `exacta fmt`";
        return Err((ErrorCode::RequestFailed, why.into()));
    }
    let changed = exacta_format::format(&text.content).ok().filter(|new| *new != *text.content);
    let whole = Range::new(Position::default(), text.position(text.content.len()));
    Ok(Vec::from_iter(changed.map(|new| TextEdit::new(whole, text.restyled(&new)))))
}
