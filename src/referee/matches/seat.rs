//! An entrant's place at a board: its process, started when needed and replaced when it fails.

use std::io::ErrorKind;
use std::time::Instant;

use super::Entrant;
use crate::console::Failure;
use crate::game::{Rules, listed, plain, quoted};
use crate::protocol::{Command, Reply};
use crate::referee::process::{Engine, Fault, Identity, START_UP, Tap};

pub(super) struct Seat<'a> {
    pub entrant: &'a Entrant,
    rules: &'a Rules,
    tap: Option<Tap>,
    engine: Option<Engine>,
    identity: Identity,
}

impl<'a> Seat<'a> {
    pub fn new(entrant: &'a Entrant, rules: &'a Rules, tap: Option<Tap>) -> Self {
        Self { entrant, rules, tap, engine: None, identity: Identity::default() }
    }

    /// The engine, which is started and set up if it is not running.
    pub fn engine(&mut self) -> Result<&mut Engine, Failure> {
        let engine = match self.engine.take() {
            Some(running) => running,
            None => self.start()?,
        };
        Ok(self.engine.insert(engine))
    }

    /// Ends the engine, so that nothing that it still has to say can reach another game.
    pub fn dismiss(&mut self) {
        self.engine = None;
    }

    fn start(&mut self) -> Result<Engine, Failure> {
        let Entrant { launch, options, timeout, .. } = self.entrant;
        let mut engine = Engine::start(launch, self.tap.clone()).map_err(|error| {
            let spaced = launch.program.as_ref().is_some_and(|program| program.contains(' '));
            let hint = match error.kind() {
                ErrorKind::NotFound if spaced => {
                    "; cmd= is the program alone, and arg= adds an argument"
                }
                _ => "",
            };
            let name = self.entrant.name.as_ref().map(|name| format!("{}: ", plain(name)));
            Failure::Failed(format!("{}{error}{hint}", name.unwrap_or_default()))
        })?;
        let patience = START_UP.max(*timeout);
        let deadline = Some(Instant::now() + patience);
        let title = self.title();
        let blame = |awaited: &str, fault| {
            Failure::Failed(match fault {
                Fault::Silent => format!(
                    "{title} did not send {awaited} within {patience:?}; does it flush its output?"
                ),
                fault => format!("{title} never sent {awaited}: it {fault}"),
            })
        };
        let handshake = engine.handshake(deadline);
        self.identity =
            handshake.map_err(|fault| blame(&format!("{}ok", launch.dialect), fault))?;
        engine.set_rules(&self.identity, self.rules);
        if options.is_empty() {
            return Ok(engine);
        }
        for (name, value) in options {
            engine.set_option(name, value);
        }
        // A match with an option refused would measure some other engine than the one asked for.
        engine.send(&Command::IsReady);
        let deadline = Some(Instant::now() + patience);
        loop {
            match engine.receive(deadline) {
                Ok(Reply::ReadyOk) => return Ok(engine),
                Ok(Reply::InfoString(text)) if text.starts_with("error:") => {
                    let why = plain(text["error:".len()..].trim());
                    return Err(Failure::BadInput(format!("{title} refused an option: {why}")));
                }
                Ok(_) | Err(Fault::Garbled { .. }) => {}
                Err(fault) => return Err(blame("readyok", fault)),
            }
        }
    }

    /// The engine as an error names it.
    fn title(&self) -> String {
        let launch = &self.entrant.launch;
        self.entrant
            .name
            .as_ref()
            .map_or(launch.to_string(), |name| format!("{} ({launch})", plain(name)))
    }

    /// What the engine is called if it was given no name. It must have been started.
    pub fn own_name(&self) -> String {
        match (&self.entrant.launch.program, &self.identity.name) {
            (None, _) => "bouton".to_owned(),
            (_, Some(name)) | (Some(name), None) => name.clone(),
        }
    }

    /// A warning for what the engine will not understand. It must have been started.
    pub fn doubts(&self, name: &str) -> Vec<String> {
        let (name, rules) = (plain(name), self.rules);
        let lacks = |option: &&str| !self.identity.has_option(option);
        let mut doubts = Vec::new();
        let untold: Vec<&str> = ["Game", "Play"].into_iter().filter(lacks).collect();
        if !untold.is_empty() && *rules != Rules::default() {
            let options = listed(untold, "or");
            doubts.push(format!(
                "{name} has no {options} option, so it is not told that this is {rules}"
            ));
        }
        let unlisted = self.entrant.options.iter().map(|(option, _)| option.as_str()).filter(lacks);
        doubts.extend(unlisted.map(|option| format!("{name} lists no option {}", quoted(option))));
        doubts
    }
}
