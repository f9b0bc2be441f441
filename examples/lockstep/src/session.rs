//! Running the game under GGRS: on one machine with forced rollbacks, or against a peer.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use ggrs::{
    DesyncDetection, GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState,
};

use crate::bot;
use crate::game::{Game, PLAYERS, PackedInput};
use crate::history::History;
use crate::link::Link;
use crate::view::View;

const TICK: Duration = Duration::from_micros(16_667);
/// How long a peer that is done goes on, so that the other gets what it needs to finish too.
const LINGER: Duration = Duration::from_millis(1500);
const PATIENCE: Duration = Duration::from_secs(30);

/// The checksum of the last tick with its lowest bit set, or zero until that tick is confirmed.
type Verdict = u64;

struct Arena;

impl ggrs::Config for Arena {
    /// A player's input, and its peer's verdict. GGRS sends its own checksums only every few ticks
    /// and may lose them, but it resends inputs until they arrive.
    type Input = (PackedInput, Verdict);
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = Game;
    type Address = ();
}

pub struct Match {
    game: Game,
    ticks: u32,
    /// With a view the match runs at 60 ticks a second, and without one as fast as it can.
    view: Option<View>,
    next_frame: Instant,
    #[cfg(feature = "keyboard")]
    keyboard: Option<crate::keyboard::Keyboard>,
    history: History,
    /// The state on the last tick, which is final once that tick's inputs are confirmed.
    outcome: Option<Game>,
    our_verdict: Verdict,
    their_verdict: Verdict,
    /// The players of the other peer.
    remote: Vec<usize>,
    rollbacks: u32,
}

impl Match {
    pub fn new(game: Game, ticks: u32, is_shown: bool) -> Self {
        Self {
            view: is_shown.then(|| View::new(&game)),
            game,
            ticks,
            next_frame: Instant::now(),
            #[cfg(feature = "keyboard")]
            keyboard: None,
            history: History::default(),
            outcome: None,
            our_verdict: 0,
            their_verdict: 0,
            remote: Vec::new(),
            rollbacks: 0,
        }
    }

    #[cfg(feature = "keyboard")]
    pub fn with_keyboard(self, keyboard: Option<crate::keyboard::Keyboard>) -> Self {
        Self { keyboard, ..self }
    }

    /// GGRS's sync test: every tick is rolled back and simulated again, and must repeat.
    pub fn play_alone(mut self) -> Result<String> {
        let builder = SessionBuilder::<Arena>::new().with_num_players(PLAYERS)?;
        let mut session = builder.with_check_distance(7).start_synctest_session()?;
        while self.game.tick < self.ticks {
            for player in 0..PLAYERS {
                session.add_local_input(player, (self.input(player)?, 0))?;
            }
            self.obey(session.advance_frame()?)?;
        }
        self.summary()
    }

    /// Plays the even players if `side` is 0, and the odd ones if it is 1.
    pub fn play_against(
        mut self,
        link: Link,
        side: usize,
        dump: Option<PathBuf>,
    ) -> Result<String> {
        let mut builder = SessionBuilder::<Arena>::new()
            .with_num_players(PLAYERS)?
            .with_input_delay(1)
            .with_desync_detection_mode(DesyncDetection::On { interval: 4 })
            .with_disconnect_timeout(PATIENCE);
        for player in 0..PLAYERS {
            let kind = if player % 2 == side { PlayerType::Local } else { PlayerType::Remote(()) };
            builder = builder.add_player(kind, player)?;
        }
        let (mut session, start) = (builder.start_p2p_session(link)?, Instant::now());
        while session.current_state() != SessionState::Running {
            ensure!(start.elapsed() < PATIENCE, "the other peer does not answer; is it hosting?");
            session.poll_remote_clients();
            sleep(Duration::from_millis(1));
        }
        self.remote = session.remote_player_handles();
        let desync = self.play_to_the_end(&mut session)?;
        if let Some((tick, folder)) = desync.zip(dump) {
            self.history.dump(&folder, tick)?;
        }
        let end = Instant::now();
        while end.elapsed() < LINGER {
            self.advance(&mut session)?;
        }
        match desync {
            Some(tick) => bail!("desync: the peers' checksums differ at tick {tick}"),
            None => self.summary(),
        }
    }

    /// Returns the tick of the first desync, if there is one.
    fn play_to_the_end(&mut self, session: &mut P2PSession<Arena>) -> Result<Option<u32>> {
        loop {
            self.advance(session)?;
            for event in session.events() {
                match event {
                    // The peers play on while they wait for each other, but that is no part of the match.
                    GgrsEvent::DesyncDetected { frame, .. } if frame as u32 <= self.ticks => {
                        return Ok(Some(frame as u32));
                    }
                    GgrsEvent::Disconnected { .. } => bail!("the other peer has left"),
                    _ => {}
                }
            }
            if self.our_verdict != 0 && self.their_verdict != 0 {
                return Ok((self.our_verdict != self.their_verdict).then_some(self.ticks));
            }
        }
    }

    fn advance(&mut self, session: &mut P2PSession<Arena>) -> Result<()> {
        let before = session.current_frame();
        // Inputs confirmed before an advance have been simulated after it.
        let is_over = i64::from(session.confirmed_frame()) > i64::from(self.ticks);
        for player in session.local_player_handles() {
            session.add_local_input(player, (self.input(player)?, self.our_verdict))?;
        }
        self.obey(session.advance_frame()?)?;
        if let Some(outcome) = self.outcome.as_ref().filter(|_| is_over) {
            self.our_verdict = outcome.checksum() | 1;
        }
        if session.current_frame() == before || session.frames_ahead() > 2 {
            sleep(Duration::from_millis(1));
            self.next_frame += TICK / 10;
        }
        Ok(())
    }

    fn input(&mut self, player: usize) -> Result<PackedInput> {
        #[cfg(feature = "keyboard")]
        if let Some(keyboard) = self.keyboard.as_mut().filter(|it| it.player == player) {
            return Ok(keyboard.input()?.pack());
        }
        Ok(bot::input(&self.game, player).pack())
    }

    fn obey(&mut self, requests: Vec<GgrsRequest<Arena>>) -> Result<()> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(self.game.clone()), Some(self.game.checksum().into()));
                    self.history.record(&self.game)?;
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    self.game = cell.load().context("GGRS asks for a state that was not saved")?;
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    for &player in &self.remote {
                        let ((_, verdict), _) = inputs[player];
                        self.their_verdict |= verdict;
                    }
                    self.game.advance(inputs.into_iter().map(|((input, _), _)| input))?;
                    if self.game.tick == self.ticks {
                        self.outcome = Some(self.game.clone());
                    }
                }
            }
        }
        if let Some(view) = &self.view {
            view.draw(&self.game)?;
            self.next_frame = (self.next_frame + TICK).max(Instant::now());
            sleep(self.next_frame.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    fn summary(&self) -> Result<String> {
        let game = self.outcome.as_ref().context("no tick was played")?;
        let scores = game.players.map(|player| player.score);
        let (tick, checksum, rollbacks) = (game.tick, game.checksum(), self.rollbacks);
        let damage = crate::wall::damage(&game.scene);
        Ok(format!(
            "ticks {tick}\nscores {scores:?}\nwall damage {damage}\nrollbacks {rollbacks}\nchecksum {checksum:016x}"
        ))
    }
}
