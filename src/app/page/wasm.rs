//! The host of the single HTML file: what the WebAssembly module exports and imports.
//!
//! Each of two Web Workers runs the module, with `assets/standalone/worker.js` around it. One
//! calls [`start`] and then holds the [`Page`]. The other is given jobs. Bytes come in through one
//! buffer, which the script fills before each call, and text goes out through the imports.

// Exports need unmangled names, and imports are foreign functions.
#![allow(unsafe_code)]

use std::cell::RefCell;

use super::input::to_json;
use super::jobs::{Command, Report, Worker};
use super::{Action, Page};
use crate::app::play::session::{EngineProfile, Session};
use crate::app::play::setup::Setup;
use crate::search::Cancel;

// Each is safe to call: it only reads the given bytes of this module's own memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn reply(text: *const u8, length: usize, id: u32, ok: bool);
    safe fn start_job(text: *const u8, length: usize);
    safe fn stop_job();
    safe fn report(text: *const u8, length: usize, last: bool);
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
    static PAGE: RefCell<Option<Page>> = RefCell::default();
    static WORKER: RefCell<Worker> = RefCell::default();
}

/// Lengthens the input, and gives the place where the script is to write the new bytes.
#[unsafe(no_mangle)]
extern "C" fn extend_input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        let old = input.len();
        input.resize(old + length, 0);
        input[old..].as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
extern "C" fn start(seed: u64) {
    PAGE.set(Some(Page::new(Session::new(Setup::default(), EngineProfile::builtin(), seed))));
}

/// The input is the action, and then the body.
#[unsafe(no_mangle)]
extern "C" fn on_request(id: u32, action_length: usize) {
    let input = INPUT.take();
    let (action, body) = input.split_at(action_length);
    let send = move |text: String, ok| reply(text.as_ptr(), text.len(), id, ok);
    match Action::read(&String::from_utf8_lossy(action), body) {
        Ok(request) => {
            obey(|page| page.on_request(request, Box::new(move |json| send(json, true))));
        }
        Err(malformed) => send(malformed.to_string(), false),
    }
}

/// The input is what the other worker gave to `report`, or the script's word that it was ended.
#[unsafe(no_mangle)]
extern "C" fn on_report() {
    let read = serde_json::from_slice(&INPUT.take());
    obey(|page| page.on_report(read.unwrap_or_else(|error| Report::Failed(error.to_string()))));
}

/// The input is what the other worker gave to `start_job`.
#[unsafe(no_mangle)]
extern "C" fn on_job() {
    let send = |news: Report| {
        let (last, text) = (!matches!(news, Report::Progress { .. }), to_json(&news));
        report(text.as_ptr(), text.len(), last);
    };
    send(match serde_json::from_slice(&INPUT.take()) {
        Ok(job) => WORKER.with_borrow_mut(|worker| worker.run(&job, &Cancel::new(), &send)),
        Err(error) => Report::Failed(error.to_string()),
    });
}

fn obey(event: impl FnOnce(&mut Page) -> Option<Command>) {
    match PAGE.with_borrow_mut(|page| page.as_mut().and_then(event)) {
        Some(Command::Start(job)) => {
            let text = to_json(&job);
            start_job(text.as_ptr(), text.len());
        }
        Some(Command::Stop) => stop_job(),
        None => {}
    }
}
