//! An entrant's place at a board: its process, started when needed and replaced when it fails.

use std::io::ErrorKind;
use std::time::Instant;

use super::Entrant;
use crate::console::Failure;
use crate::game::{Rules, listed, plain, quoted};
use crate::protocol::{Command, Reply};
use crate::referee::process::{Engine, Fault, Identity, START_UP, Tap};

/// What came of an `isready`. A fault costs the engine a game, and the match goes on.
type Readiness = Result<(), Fault>;

pub(super) struct Seat<'a> {
    pub entrant: &'a Entrant,
    rules: &'a Rules,
    tap: Option<Tap>,
    engine: Option<Engine>,
    identity: Identity,
    /// How it answered, if it has already been told of its next game.
    begun: Option<Readiness>,
}

impl<'a> Seat<'a> {
    pub fn new(entrant: &'a Entrant, rules: &'a Rules, tap: Option<Tap>) -> Self {
        Self { entrant, rules, tap, engine: None, identity: Identity::default(), begun: None }
    }

    /// The engine, which is started and set up if it is not running.
    pub fn engine(&mut self) -> Result<&mut Engine, Failure> {
        let engine = match self.engine.take() {
            Some(running) => running,
            None => self.start()?,
        };
        Ok(self.engine.insert(engine))
    }

    /// Tells the engine of a new game, and waits until it is ready.
    pub fn new_game(&mut self) -> Result<Readiness, Failure> {
        self.engine()?;
        if let Some(readiness) = self.begun.take() {
            return Ok(readiness);
        }
        let deadline = Some(Instant::now() + self.entrant.timeout);
        let engine = self.engine()?;
        engine.queue(&Command::NewGame);
        Ok(engine.synchronize(deadline))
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
        self.identity = engine.handshake(Some(Instant::now() + patience)).map_err(|fault| {
            let (title, dialect) = (self.title(), launch.dialect);
            Failure::Failed(match fault {
                Fault::Silent => format!(
                    "{title} did not send {dialect}ok within {patience:?}; does it flush its output?"
                ),
                fault => format!("{title} never sent {dialect}ok: it {fault}"),
            })
        })?;
        engine.set_rules(&self.identity, self.rules);
        for (name, value) in options {
            engine.set_option(name, value);
        }
        if !options.is_empty() {
            self.begun = Some(self.begin_first_game(&mut engine)?);
        }
        Ok(engine)
    }

    /// A match with an option refused would measure some other engine than the one asked for. The
    /// first `readyok` shows that none was, and it is asked for now, so as to know before any game.
    fn begin_first_game(&self, engine: &mut Engine) -> Result<Readiness, Failure> {
        engine.queue(&Command::NewGame);
        engine.send(&Command::IsReady);
        let deadline = Some(Instant::now() + self.entrant.timeout);
        loop {
            match engine.receive(deadline) {
                Ok(Reply::ReadyOk) => return Ok(Ok(())),
                Ok(Reply::InfoString(text)) if text.starts_with("error:") => {
                    let (title, why) = (self.title(), plain(text["error:".len()..].trim()));
                    return Err(Failure::BadInput(format!("{title} refused an option: {why}")));
                }
                Ok(_) | Err(Fault::Garbled { .. }) => {}
                Err(fault) => return Ok(Err(fault)),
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
