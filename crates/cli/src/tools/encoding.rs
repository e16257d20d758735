//! Writes a text back in the form in which its file was saved.

use std::io::Read;

use exacta_diagnostic::decode;

/// `text`, whose lines end in `\n`, with the encoding, the byte-order mark and the commonest line
/// ending of `original`. `None` if reading that has lost a character, as with broken UTF-16.
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect()
    };
    let encode = |text: &str| match original {
        [0xff, 0xfe, ..] => utf16(text, u16::to_le_bytes),
        [0xfe, 0xff, ..] => utf16(text, u16::to_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => format!("\u{feff}{text}").into_bytes(),
        _ => text.as_bytes().to_vec(),
    };
    let mut saved = String::new();
    decode(original).read_to_string(&mut saved).ok()?;
    let [crlf, cr, lf] = ["\r\n", "\r", "\n"].map(|ending| saved.matches(ending).count());
    let endings = [("\r", cr - crlf), ("\r\n", crlf), ("\n", lf - crlf)];
    let (ending, _) = endings.into_iter().max_by_key(|(_, count)| *count)?;
    (encode(&saved) == original).then(|| encode(&text.replace('\n', ending)))
}
