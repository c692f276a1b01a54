//! A list of positions reads back the same when it is written out. Its encoding, its line endings
//! and the size of the pieces that it arrives in change nothing.
#![no_main]

use std::io::BufReader;

use bouton::game::{Position, PositionList};
use bouton::text::decode;

fn read(bytes: &[u8], piece: usize) -> Vec<Result<Position, String>> {
    let list = PositionList::new(BufReader::with_capacity(piece, decode(bytes)));
    list.map(|read| read.map_err(|error| error.to_string())).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let list = read(bytes, 4096);
    assert_eq!(read(bytes, 4 + bytes.len() % 5), list);

    let positions: Vec<_> = list.iter().filter(|read| read.is_ok()).cloned().collect();
    let written: String =
        positions.iter().flatten().map(|position| format!("[{position}]\n")).collect();
    assert_eq!(read(written.as_bytes(), 1), positions);

    let Ok(text) = str::from_utf8(bytes) else { return };
    let marked = format!("\u{feff}{text}");
    assert_eq!(read(marked.as_bytes(), 1), list);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(read(&marked.encode_utf16().flat_map(order).collect::<Vec<_>>(), 3), list);
    }
    if !text.contains('\r') {
        assert_eq!(read(text.replace('\n', "\r\n").as_bytes(), 1), list);
        assert_eq!(read(text.replace('\n', "\r").as_bytes(), 1), list);
    }
});
