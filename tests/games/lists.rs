//! Lists of positions, as people save them.

use std::io::{self, BufReader, ErrorKind, Read};

use bouton::game::PositionList;
use bouton::text::{LineError, Table, decode};

/// Each position or error, when the input arrives `piece` bytes at a time.
fn read_in_pieces(bytes: &[u8], piece: usize) -> Vec<String> {
    let list = PositionList::new(BufReader::with_capacity(piece, decode(bytes)));
    list.map(|read| read.map_or_else(|error| error.to_string(), |heaps| heaps.to_string()))
        .collect()
}

fn read(text: &str) -> Vec<String> {
    read_in_pieces(text.as_bytes(), 8192)
}

/// Checks that `text` gives only errors that name `cause`, starting at line `first`.
#[track_caller]
fn assert_all_refused(text: &str, first: u64, cause: &str) {
    let lines = read(text);
    assert!(lines[0].starts_with(&format!("line {first}: ")), "{lines:?}");
    assert!(lines.iter().all(|line| line.contains(cause)), "{lines:?}");
}

#[test]
fn the_way_a_list_is_saved_changes_nothing() {
    for text in [
        "1 2 1\n30 4\n",
        "1 2 1\r\n30 4",
        "\u{feff}1,2,1\r30,4,\r\x1a",
        "\n# 2 openings\n1;2;1 # é\n;;\n\t\n30;4;\n",
        "[\n  [1, 2, 1],\n  [30, 4]\n]\n",
        "[[1, 2, 1],\n [30, 4]]",
        "[\n  \"1 2 1\",\n  \"30 4\"\n]\n",
        ",a,b,c\n,1,2,1\n,30,4,\n",
        "\tOpenings (easy)\n\t1 2 1\n30 4\n",
        "#id,a,b,c\n7,1,2,1\n# the next is longer, and hard\n\n8,30,4\n",
        "Openings\r# id;a;b;c\r7;1;2;1\r8;30;4;\r",
        "a\tb\tc\t# value\n1\t2\t1\t2\n30\t4\t\t26\n",
        "heaps,#why\n\"1, 2, 1\",\"short,\n\nand sweet\"\n30 4,\n",
        "# a,b,c\n1,2,1\n30,4\n",
        "#easy, then hard\n1 2 1\n30 4\n",
        "Row 1,Row 2,Row 3\n1,2,1\n30,4\n",
        "\u{feff}Начала\na,b,c\n1,2,1\n30,4\n",
    ] {
        let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            for piece in [4, 5, 7, 8192] {
                assert_eq!(read_in_pieces(&bytes, piece), ["1 2 1", "30 4"], "{bytes:?}");
            }
        }
    }
}

#[test]
fn a_bad_line_is_named_by_its_number_and_the_list_goes_on() {
    assert_eq!(
        read("1\r\n\r\n2 x\r\n3\r\n"),
        ["1", "line 3: 'x' is not a whole number, as a heap must be", "3"]
    );
    assert!(read("#DIV/0!,2,1")[0].starts_with("line 1: '#DIV/0!' is not"));
    assert!(read("1,#N/A,1")[0].starts_with("line 1: '#N/A' is not"));
    assert!(read_in_pieces(b"1\n2 \xff\n", 64)[1].starts_with("line 2: '\u{fffd}' is not"));
    assert!(read_in_pieces(b"\xff\xfe1\x002", 64)[0].starts_with("line 1: '1\u{fffd}' is not"));
}

#[test]
fn titles_are_passed_over_with_a_note_but_only_above_a_position() {
    let mut list = PositionList::new(&b"My openings\n\na,b\n1 2\n"[..]);
    assert_eq!(list.next().unwrap().unwrap().heaps(), [1, 2]);
    assert_eq!(
        list.take_notes(),
        ["line 1: taking 'My openings' for a title", "line 3: taking 'a,b' for a title"]
    );
    assert_eq!((list.line(), list.take_notes().len()), (4, 0));
    for (text, line) in [("two\n", 1), ("x 3 4\n1", 1), ("1\ntwo\n", 2), ("a\nb\nc\nd\n1", 4)] {
        let lines = read(text);
        assert!(lines.iter().any(|l| l.starts_with(&format!("line {line}: "))), "{lines:?}");
    }
    assert_eq!(read("a\nb\nc\n1"), ["1"]);
    for missing in ["NaN", "n/a", "#N/A", "NA,NA,3"] {
        assert!(read(&format!("heap\n{missing}\n5"))[0].starts_with("line 2: "), "{missing}");
    }
}

#[test]
fn empty_brackets_are_a_position_and_an_empty_row_is_not() {
    assert_eq!(read("1\n[]\n,,\n\"\"\n"), ["1", "[]"]);
}

#[test]
fn a_line_may_hold_16_mib() {
    let line = |bytes: usize| format!("{}7\r\n", "#".repeat(bytes - 1));
    let text = [line(16 << 20), line((16 << 20) + 1), line(17 << 20), "x\n".to_owned()].concat();
    assert_eq!(
        read(&format!("5\n{text}")),
        [
            "5",
            "line 3: the line is longer than 16777216 bytes",
            "line 4: the line is longer than 16777216 bytes",
            "line 5: 'x' is not a whole number, as a heap must be"
        ]
    );
}

#[test]
fn an_empty_cell_before_a_heap_is_refused() {
    for gap in ["1,,2", "1\t\t2", "\t1\t2", ";1;2", "\"1\", \"\" ,\"2\"", "| 1 | | 2 |"] {
        let lines = read(&format!("1,2,,\n[1, 2],\n{gap}\n"));
        assert_eq!(lines[..2], ["1 2", "1 2"]);
        assert!(lines[2].starts_with("line 3: there is an empty cell before heap"), "{lines:?}");
    }
    assert!(read("#id,a,b\n1,,2")[0].starts_with("line 2: there is an empty cell before heap 1"));
    assert_eq!(
        read("#id,a,b\n1,,\n1 2 3"),
        [2, 3].map(|n| format!("line {n}: the row has no heaps"))
    );
}

#[test]
fn a_column_that_holds_no_heaps_is_refused_by_its_name() {
    for (header, row, name) in [
        ("id,a,b", "1,3,3", "id"),
        ("a;b;Expected value", "1;3;2", "Expected value"),
        ("\"case_no\",\"a\",\"b\"", "1,3,3", "case_no"),
        ("# a,b,outcome", "3,3,0", "outcome"),
        ("index a b", "1 3 3", "index"),
        ("Unnamed: 0,a,b", "1,3,3", "Unnamed: 0"),
    ] {
        let lines = read(&format!("{header}\n{row}\n{row}"));
        let cause = format!("the column '{name}' does not seem to hold heaps");
        assert!(lines.len() == 2 && lines.iter().all(|line| line.contains(&cause)), "{lines:?}");
    }
    assert_eq!(read("Test cases for the value\n1 3 3"), ["1 3 3"]);
    assert_eq!(read("Week 2\n#id,a,b\n1,3,3")[1..], ["3 3"]);
}

#[test]
fn utf16_without_its_mark_is_refused_as_such() {
    assert!(read("1\0 \x002\0\n\0")[0].starts_with("line 1: this is not UTF-8"));
}

#[test]
fn a_table_numbers_its_rows_by_the_lines_that_they_start_on() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = "sep=;\nClass 4B, term 2\n\n# a, b;Name;cmd\n\"x\n\ny\";Ada;sh\n\n;;\n;Bob\n;\"C\nd\";\n;E;sh;f\n\"open";
        let text = text.replace('\n', ending);
        let mut table = Table::with_header(text.as_bytes(), |it| it == "cmd").unwrap().unwrap();
        assert_eq!((table.line(), table.headings().collect()), (4, vec!["Name", "cmd"]));
        assert_eq!(table.next_row().unwrap().unwrap(), [("Name", "Ada"), ("cmd", "sh")]);
        assert_eq!(table.line(), 5);
        assert_eq!(table.next_row().unwrap().unwrap(), [("Name", "Bob")]);
        assert_eq!(table.line(), 10);
        for start in ["line 11: a double quote", "line 13: 'f' is in a column", "line 14: a double"]
        {
            let error = table.next_row().unwrap_err().to_string();
            assert!(error.starts_with(start), "{error}");
        }
        assert!(table.next_row().unwrap().is_none());
    }
    assert!(Table::with_header(&b"a,b\n1,2\n"[..], |it| it == "cmd").unwrap().is_none());
}

#[test]
fn no_piece_of_a_position_that_is_spread_over_lines_is_taken_for_one() {
    for (text, first) in [
        ("[\n  [\n    1,\n    2\n  ],\n  [\n    3\n  ]\n]\n", 3),
        ("[\n  1,\n  2\n]\n[\n  3\n]\n", 2),
        ("[\n  \"1\",\n  \"2\"\n]\n", 2),
        ("{\n  \"heaps\": [\n    1,\n    2\n  ]\n}\n", 3),
        ("[1, 2,\n 3, 4,\n 5]\n", 1),
    ] {
        assert_all_refused(text, first, "each position on one line");
    }
    assert_eq!(read("[\n[1],\n]\n2 3\n"), ["1", "2 3"]);
}

#[test]
fn a_column_of_row_numbers_is_refused() {
    for (text, first) in [
        (",a,b,c\n0,1,2,3\n1,1,2,3\n", 2),
        ("Openings\n;a;b\n0;1;2\n", 3),
        ("\ta\tb\n0\t1\t2\n", 2),
        (",0,1,2\n0,1,2,3\n", 2),
        ("\"\",\"a\",\"b\"\n\"1\",3,4\n", 2),
        ("\"a\" \"b\"\n\"1\" 3 4\n", 2),
    ] {
        assert_all_refused(text, first, "index of row numbers");
    }
}

/// Fails once, and then has no more to give.
struct FailsOnce(Option<ErrorKind>);

impl Read for FailsOnce {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), |kind| Err(kind.into()))
    }
}

#[test]
fn a_failed_read_is_an_error_and_an_interrupted_one_is_tried_again() {
    // The last failure comes in the middle of a UTF-16 unit.
    for (before, after) in [(&b"1 2"[..], &b"3\n"[..]), (b"\xff\xfe1\0 \x002\x003", b"\0\n\0")] {
        let first = |kind| {
            let input = before.chain(FailsOnce(Some(kind))).chain(after);
            PositionList::new(decode(input)).next().unwrap()
        };
        assert_eq!(first(ErrorKind::Interrupted).unwrap().heaps(), [1, 23]);
        assert!(matches!(first(ErrorKind::TimedOut), Err(LineError::Io(_))));
    }
}

#[test]
fn a_first_position_with_no_heaps_is_no_header() {
    let read: Vec<_> = PositionList::new(&b"[]\n[1, 2]\n"[..]).map(Result::unwrap).collect();
    assert_eq!(read, [Vec::new().into(), vec![1, 2].into()]);
}
