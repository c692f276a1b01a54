//! Rosters, as spreadsheets and people save them.

use serde_json::json;

use super::folder::{Folder, column, fields, timeless};

/// A folder whose mock engine is only in `class` and `class/sub`.
fn class() -> Folder {
    let folder = Folder::new();
    let moves =
        "mkdir -p class/sub; cp mock.sh class/sub/deep.sh; chmod +x mock.sh; mv mock.sh class";
    folder.program(moves, "--version").run().with_status(0);
    folder
}

#[test]
fn a_roster_may_be_saved_in_any_way() {
    let folder = class();
    let games = |content: &[u8]| {
        folder.write("class/roster.csv", content);
        let (run, records) = folder.play("--roster class/roster.csv --openings one.txt");
        run.quiet();
        timeless(records)
    };
    let clean = "name,cmd,args,dir\n\"Zoë, A\",./mock.sh,,\nb,sh,deep.sh none,sub\n";
    let expected = games(clean.as_bytes());
    assert_eq!(column(&expected, "p1"), json!(["Zoë, A", "b"]));
    let utf16 = "\u{feff}name\tcmd\targs\tdir\r\nZoë, A\t./mock.sh\r\nb\tsh\tdeep.sh none\tsub";
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [
        &utf16[..],
        "Class 4B, spring\n\nname,#note,cmd,args,dir\n\"Zoë, A\",\"late,\nbut \"\"good\"\"\",./mock.sh\nb,,sh,deep.sh none,sub".as_bytes(),
        "\u{feff}Name;CMD;Args;Dir\r\nZoë, A;./mock.sh;;\r\n;;;\r\nb;sh;deep.sh none;sub\r\n".as_bytes(),
        "sep=;\n\n\"dir\";\"name\";# e-mail;cmd;args;\n;Zoë, A;z@x;./mock.sh\n sub ; b ;; sh ; deep.sh none ;".as_bytes(),
    ] {
        assert_eq!(games(content), expected);
    }
}

#[test]
fn a_roster_resumes_from_any_folder_and_mixes_with_other_engines() {
    let folder = class();
    folder.write("class/roster.csv", "name,cmd,args,depth\na,sh,mock.sh,\nb,sh,mock.sh,2.0\n");
    let arguments = "match --engine name=ours --each depth=1 --games 2 --resume --json";
    let first = folder.nim(&format!("{arguments} --roster class/roster.csv --records out")).quiet();
    assert_eq!(fields(&first.json()["engines"], "name"), json!(["ours", "a", "b"]));
    assert!(
        ["go depth 1", "go depth 2"].iter().all(|go| folder.read("class/heard.none").contains(go))
    );
    let again =
        folder.program("cd class", &format!("{arguments} --roster roster.csv --records ../out"));
    assert_eq!(again.run(), first);
}

#[test]
fn what_is_wrong_with_a_roster_is_named_by_its_line() {
    let folder = Folder::new();
    for (content, cause) in [
        (&b""[..], "r holds no engines"),
        (b"name,cmd\n", "r holds no engines"),
        (b"Student,File\na,b", "write a header such as name,cmd,args"),
        (b"name,email\na,b", "'email' is no key"),
        (b"name,cmd,NAME\na,sh,b", "two columns 'name'"),
        (b"name,cmd\n\nSmith, Jo,sh", "line 3: 'sh' is in a column with no heading"),
        (b"name,cmd\n\"a,sh\nb,sh", "line 2: a double quote is left open"),
        (b"name;depth\na;1\nb;deep", "line 3: 'depth=deep'"),
        (b"name,cmd,args\na,builtin,my.py", "line 2: an engine has arg= but no cmd="),
        (b"name,cmd\nZo\xeb,sh", "line 2: this is not UTF-8"),
        (b"name\na\na", "two engines are named 'a'"),
    ] {
        folder.write("r", content);
        folder.nim("match --roster r").with_status(2).says(cause);
    }
}

#[test]
fn a_row_that_names_no_engine_never_plays_as_ours() {
    let folder = Folder::new();
    for (content, flags) in [
        ("name,cmd,arg\nada,sh,mock.sh\nabsent,,", ""),
        ("name,cmd,arg,depth\nada,sh,mock.sh,1\nabsent,,,1", ""),
        ("name,dir\nada,.\nabsent,.", ""),
        ("name,arg,depth\nada,,1\nabsent,my.py,1", ""),
        ("name\nada\nabsent", "--each depth=1"),
    ] {
        folder.write("r", content);
        let run = folder.nim(&format!("match --roster r {flags}")).with_status(2);
        assert_eq!(run.says("r: line 3: absent: its row has no cmd").says("builtin").stdout, "");
    }
}

#[test]
fn an_absent_entry_has_a_row_and_a_reason() {
    let folder =
        Folder::with("r", "name,cmd,arg\nada,sh,mock.sh\nabsent,,\nours,Builtin,\nTotal,,\n");
    let (run, _) = folder.play("--roster r --games 2 --skip-broken --csv");
    let rows = run.lines();
    assert!(rows[1].starts_with("1,ours,2,") && rows[1].ends_with(",1,0,ok"), "{rows:?}");
    let excluded = ["absent", "Total"].map(|name| format!(",{name},0,0,0,,,,0,0,0,0,,0,excluded"));
    assert_eq!(rows[3..], excluded);
    assert_eq!(folder.nim("report games.jsonl --csv").quiet().stdout, run.stdout);
    let feedback = folder.nim("report games.jsonl --engine absent --blunders").quiet();
    feedback.shows("absent was left out: its row has no cmd");
}

#[test]
#[ignore = "slow"]
fn a_roster_may_have_512_rows() {
    let folder = Folder::new();
    let play = |rows: usize| {
        let rows: Vec<String> = (0..rows).map(|row| format!("s{row},sh,mock.sh")).collect();
        folder.write("r", format!("name,cmd,arg\n{}", rows.join("\n")));
        folder.nim("match --roster r --tournament gauntlet --openings one.txt --csv")
    };
    assert_eq!(play(512).with_status(0).lines().len(), 513);
    play(513).with_status(2).says("2 to 512");
}
