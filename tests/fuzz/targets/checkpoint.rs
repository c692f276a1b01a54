//! Reading a checkpoint of `solve` never panics, and what is read can be written and read again.
//! The checksum would turn away nearly every input, so the input is also tried as a bare body.
#![no_main]

use std::io::Cursor;

use bouton::app::checkpoint;
use bouton::game::{Play, Rules};
use bouton::solver::Solver;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let rules = Rules { game: "0.6".parse().unwrap(), play: Play::Misere };
    let (subject, mut solver) = (checkpoint::Subject::new("solve", &rules), Solver::new(rules));
    let _ = checkpoint::read(Cursor::new(bytes), &subject, |body| solver.load(body));
    let mut body = bytes.splitn(3, |&byte| byte == b'\n').last().unwrap_or_default();
    if solver.load(&mut body).is_ok() {
        let mut file = Vec::new();
        checkpoint::write(&mut file, &subject, |body| solver.save(body)).unwrap();
        checkpoint::read(Cursor::new(file), &subject, |body| solver.load(body)).unwrap();
    }
});
