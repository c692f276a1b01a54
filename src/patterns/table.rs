//! [`Table`]: the outcome or the nim-value of each position of two heaps, as text, CSV and SVG.

use std::fmt::{self, Display, Formatter, Write};

use super::{Positions, Quantity};
use crate::game::{Position, Rules};
use crate::search::{Halt, Limits, Outcome};
use crate::solver::Solver;
use crate::text::with_commas;
use crate::theory::check_room;
use crate::tree::TreeError;
use crate::tree::layout::CHARACTER_WIDTH;
use crate::tree::picture::{MARGIN, NOTE_HEIGHT, draw_notes, note_lines};
use crate::tree::svg::{self, Style, SvgCanvas};

/// The most that the picture of a table and one cell measure, in pixels.
const MAX_SIDE: f64 = 660.0;
const MAX_CELL: f64 = 36.0;
/// Cells of at least this size have lines between them.
const RULED_CELL: f64 = 6.0;
/// A P-position is drawn at least this large if there are so few that they would be hard to see.
const VISIBLE_CELL: f64 = 2.5;
/// Values are shown in this many shades.
const SHADES: u64 = 8;
/// The most patches of shade along a side. In a larger table, one cell stands for its neighbours.
const MAX_PATCHES: usize = 330;
/// The room for the labels of the upward axis.
const LEFT: f64 = 76.0;
/// The most characters in a line of the title.
const TITLE_LENGTH: usize = 88;

const STYLES: &[Style] = &[
    (".won", "fill:#dcebff", "fill:#1d3557"),
    (".lost", "fill:#b35f00", "fill:#ffb347"),
    (".unknown", "fill:#b4b6bc", "fill:#555a66"),
    (".shade", "fill:#3f7fd6", ""),
    (".rule", "stroke:#fff", "stroke:#171a21"),
    (".grid", "stroke:#7b8394", ""),
    (".grown", "stroke:#b35f00", "stroke:#ffb347"),
    (".in-won,.in-unknown", "font-size:11px", ""),
    (".in-lost", "font-size:11px;font-weight:bold;fill:#fff", "fill:#171a21"),
];

/// An outcome for the player to move, or `None` for a position that the game cannot have.
type Cell = Option<Outcome>;

/// Who wins each position of two heaps up to some size, and if asked, its nim-value.
#[derive(Clone, Debug)]
pub struct Table {
    rules: Rules,
    quantity: Quantity,
    /// The number of rows, and of columns. Heap 1 gives the row, and heap 2 the column.
    side: usize,
    cells: Vec<Cell>,
    /// The nim-value of each cell that is proved. A table of outcomes has none.
    values: Vec<u64>,
    is_blank: bool,
    /// Why the first cell that is unknown is so.
    cause: Option<TreeError>,
}

impl Table {
    /// The largest heap that a table may reach.
    pub const MAX_HEAP: u64 = 5_000;

    /// Solves the heaps from 0 to `last`, by theory where it knows and otherwise by search, and
    /// tells `progress` of each position that it searches. If `limits` stop the work, the other
    /// cells stay unknown, and [`Self::unproved`] says so.
    ///
    /// # Errors
    ///
    /// If `last` is too large, the game has no positions of two heaps or a faulty rule, or
    /// nim-values are asked for in misère play.
    pub fn solve(
        solver: &mut Solver,
        quantity: Quantity,
        last: u64,
        limits: &Limits,
        progress: &mut dyn FnMut(&Position),
    ) -> Result<Self, TreeError> {
        let mut positions = Positions::new(solver, quantity, 2, last, limits)?;
        let mut table = Self::unsolved(&positions)?;
        if let Err(halt) = table.fill(&mut positions, progress) {
            table.cause = Some(halt.into());
        }
        table.rules.game.check_rule()?;
        Ok(table)
    }

    /// The same table with its cells left to fill in.
    ///
    /// # Errors
    ///
    /// As [`Self::solve`].
    pub fn blank(solver: &mut Solver, quantity: Quantity, last: u64) -> Result<Self, TreeError> {
        let limits = Limits::default();
        let mut table = Self::unsolved(&Positions::new(solver, quantity, 2, last, &limits)?)?;
        for (index, cell) in table.cells.iter_mut().enumerate() {
            if table.rules.game.check_position(&position(index, table.side)).is_err() {
                *cell = None;
            }
        }
        Ok(Self { is_blank: true, ..table })
    }

    fn unsolved(positions: &Positions) -> Result<Self, TreeError> {
        let Positions { ref solver, quantity, last, .. } = *positions;
        if last > Self::MAX_HEAP {
            let most = with_commas(Self::MAX_HEAP);
            let excess = format!("a table reaches heaps of at most {most}, not {last}");
            return Err(TreeError::TooLarge(excess));
        }
        let (rules, side) = (solver.rules().clone(), last as usize + 1);
        let count = if quantity == Quantity::NimValue { side * side } else { 0 };
        check_room(side * side * size_of::<Cell>() + count * size_of::<u64>())?;
        let (cells, values) = (vec![Some(Outcome::Unknown); side * side], vec![0; count]);
        Ok(Self { rules, quantity, side, cells, values, is_blank: false, cause: None })
    }

    fn fill(
        &mut self,
        positions: &mut Positions,
        progress: &mut dyn FnMut(&Position),
    ) -> Result<(), Halt> {
        // Theory goes over the whole table first, so that no long search holds back what it knows.
        let side = self.side;
        positions.prepare();
        for row in 0..side {
            positions.limits.check()?;
            for column in 0..side {
                let (index, heaps) = (row * side + column, vec![row as u64, column as u64].into());
                if self.rules.game.check_position(&heaps).is_err() {
                    self.cells[index] = None;
                } else if let Some(value) = positions.known(&heaps) {
                    self.set(index, value);
                }
            }
        }
        // Search goes in growing squares, so that it finds the smaller positions already solved.
        let edge = |larger| (0..=larger).flat_map(move |other| [(other, larger), (larger, other)]);
        for index in (0..side).flat_map(edge).map(|(row, column)| row * side + column) {
            if self.cells[index] == Some(Outcome::Unknown) {
                let heaps = position(index, side);
                progress(&heaps);
                match positions.search(&heaps) {
                    Ok(value) => self.set(index, value),
                    Err(TreeError::Halted(halt)) => return Err(halt),
                    Err(cause) => drop(self.cause.get_or_insert(cause)),
                }
            }
        }
        Ok(())
    }

    fn set(&mut self, index: usize, value: u64) {
        self.cells[index] = Some(Outcome::win_if(value > 0));
        if self.quantity == Quantity::NimValue {
            self.values[index] = value;
        }
    }

    /// For each size of heap 1, the outcome with each size of heap 2. It is `None` where the game
    /// cannot have the position.
    pub fn rows(&self) -> impl Iterator<Item = &[Option<Outcome>]> {
        self.cells.chunks(self.side)
    }

    /// The nim-value of a position, if the table has it.
    pub fn value(&self, first: usize, second: usize) -> Option<u64> {
        let index = (first.max(second) < self.side).then(|| first * self.side + second)?;
        self.cells[index]?.is_proved().then_some(*self.values.get(index)?)
    }

    /// How many cells are not proved and why, if any are.
    pub fn unproved(&self) -> Option<(usize, &TreeError)> {
        let cause = self.cause.as_ref()?;
        Some((self.count(Outcome::Unknown), cause)).filter(|&(cells, _)| cells > 0)
    }

    /// The table for a terminal. An N-position is a dot, so that the P-positions stand out.
    pub fn text(&self) -> impl Display {
        fmt::from_fn(|f| {
            let key = match (self.is_blank, self.quantity) {
                (false, Quantity::Outcome) => "The player to move loses at P, and wins at a dot",
                (false, Quantity::NimValue) => "The player to move loses at the nim-value 0",
                (true, _) => self.task(),
            };
            let unknown = if self.unproved().is_some() { "; ? is not proved" } else { "" };
            writeln!(f, "{}", self.title())?;
            if self.is_blank {
                writeln!(f, "{}", self.rules.game.rule())?;
            }
            writeln!(f, "Heap 1 runs down and heap 2 across. {key}{unknown}.\n")?;
            let width = self.largest_value().max(self.side as u64 - 1).to_string().len();
            write!(f, "{:width$}", "")?;
            (0..self.side).try_for_each(|size| write!(f, " {size:width$}"))?;
            let (mut line, mut cell, spaces) =
                (String::new(), String::new(), " ".repeat(width + 1));
            for row in 0..self.side {
                line.clear();
                for index in row * self.side..(row + 1) * self.side {
                    cell.clear();
                    self.push_cell(&mut cell, index, ".", "_");
                    line.extend([&spaces[cell.len()..], &cell]);
                }
                write!(f, "\n{row:width$}{}", line.trim_end())?;
            }
            writeln!(f)
        })
    }

    /// The table for a spreadsheet.
    pub fn csv(&self) -> impl Display {
        fmt::from_fn(|f| {
            (0..self.side).try_for_each(|size| write!(f, ",{size}"))?;
            let mut line = String::new();
            for row in 0..self.side {
                line.clear();
                for index in row * self.side..(row + 1) * self.side {
                    line.push(',');
                    self.push_cell(&mut line, index, "N", "");
                }
                write!(f, "\n{row}{line}")?;
            }
            writeln!(f)
        })
    }

    /// The table as a picture, with the position 0 0 at the bottom left as in a plot.
    pub fn svg(&self) -> impl Display {
        fmt::from_fn(|f| {
            let cell = (MAX_SIDE / self.side as f64).min(MAX_CELL);
            // Whole pixels keep the lines between the cells even.
            let cell = if cell < RULED_CELL { cell } else { cell.floor() };
            let (side, title) = ((cell * self.side as f64).round(), self.title());
            let notes = [title.clone(), self.rules.game.rule()];
            let lines = note_lines(&notes, TITLE_LENGTH);
            let (margin, line_height) = (MARGIN as f64, NOTE_HEIGHT as f64);
            let legend = margin + 20.0 + lines.len() as f64 * line_height;
            let bottom = legend + 25.0 + side;
            let size = [LEFT + MAX_SIDE + margin, bottom + 60.0];
            svg::begin(f, "bouton-table", size, &title, STYLES)?;
            draw_notes(&mut SvgCanvas(f), &lines)?;
            self.draw_legend(f, legend)?;
            writeln!(f, r#"<g transform="translate({LEFT} {bottom})">"#)?;
            self.draw_cells(f, cell)?;
            self.draw_labels(f, cell)?;
            writeln!(f, "</g>\n</svg>")
        })
    }

    fn title(&self) -> String {
        format!("Two heaps in {}: whoever {}.", self.rules, self.rules.ending())
    }

    fn task(&self) -> &'static str {
        match self.quantity {
            Quantity::Outcome => "Write P where the player to move loses, and N where they win",
            Quantity::NimValue => "Write the nim-value of each position",
        }
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.cells.iter().filter(|&&cell| cell == Some(outcome)).count()
    }

    fn largest_value(&self) -> u64 {
        self.values.iter().copied().max().unwrap_or(0)
    }

    /// Adds the text of a cell to `line`, with the given signs for a win and for a cell to fill in.
    #[inline]
    fn push_cell(&self, line: &mut String, index: usize, win: &str, blank: &str) {
        match (self.cells[index], self.values.get(index)) {
            (None, _) => {}
            (Some(Outcome::Unknown), _) => line.push_str(if self.is_blank { blank } else { "?" }),
            (_, Some(value)) => drop(write!(line, "{value}")),
            (Some(Outcome::Win), None) => line.push_str(win),
            (Some(Outcome::Loss), None) => line.push('P'),
        }
    }

    fn draw_legend(&self, f: &mut Formatter, y: f64) -> fmt::Result {
        if self.is_blank {
            return svg::text(f, "note", MARGIN as f64, y, &format!("{}.", self.task()));
        }
        let (lost, won) = match self.quantity {
            Quantity::Outcome => ("P: the mover loses", "N: the mover wins".to_owned()),
            Quantity::NimValue => (
                "0: the mover loses",
                format!("values up to {}, from pale to strong", self.largest_value()),
            ),
        };
        let entries =
            [(Outcome::Loss, lost), (Outcome::Win, &won), (Outcome::Unknown, "not proved")];
        let mut x = MARGIN as f64;
        for (outcome, meaning) in entries.into_iter().filter(|entry| self.count(entry.0) > 0) {
            let (class, top) = (class_of(Some(outcome)), y - 13.0);
            writeln!(f, r#"<rect class="{class}" x="{x}" y="{top}" width="16" height="16"/>"#)?;
            svg::text(f, "note", x + 23.0, y, meaning)?;
            x += (meaning.len() as f64 + 6.0) * CHARACTER_WIDTH as f64;
        }
        Ok(())
    }

    /// The N-positions are the background, and each other kind of cell is one path on top. The
    /// unit of length is a cell, with heap 1 to the right and heap 2 up.
    fn draw_cells(&self, f: &mut Formatter, cell: f64) -> fmt::Result {
        let side = self.side;
        writeln!(f, r#"<g transform="scale({cell:.5} -{cell:.5})">"#)?;
        if self.is_blank {
            self.draw_runs(f, r#"class="unknown""#, 1, |index| self.cells[index].is_none())?;
        } else {
            writeln!(f, r#"<rect class="won" width="{side}" height="{side}"/>"#)?;
            let (largest, stride) = (self.largest_value(), side.div_ceil(MAX_PATCHES));
            for shade in (1..SHADES).filter(|_| largest > 0) {
                let look = format!(r#"class="shade" opacity="0.{shade}""#);
                self.draw_runs(f, &look, stride, |i| {
                    self.values[i] * SHADES / (largest + 1) == shade
                })?;
            }
            for kind in [Some(Outcome::Loss), Some(Outcome::Unknown), None] {
                let is_sparse =
                    kind == Some(Outcome::Loss) && self.count(Outcome::Loss) <= 4 * side;
                let look = if is_sparse && cell < VISIBLE_CELL {
                    format!(r#"class="lost grown" stroke-width="{:.2}""#, VISIBLE_CELL / cell - 1.0)
                } else {
                    format!(r#"class="{}""#, class_of(kind))
                };
                self.draw_runs(f, &look, 1, |index| self.cells[index] == kind)?;
            }
        }
        if cell >= RULED_CELL {
            let class = if self.is_blank { "grid" } else { "rule" };
            write!(f, r#"<path class="{class}" stroke-width="{:.3}" d=""#, 1.0 / cell)?;
            (0..=side).try_for_each(|line| write!(f, "M{line} 0v{side}M0 {line}h{side}"))?;
            writeln!(f, r#""/>"#)?;
        }
        writeln!(f, "</g>")
    }

    /// One path with a rectangle for each run of the cells that are `wanted`. With a `stride` above
    /// 1, a cell stands for a square of that side.
    fn draw_runs(
        &self,
        f: &mut Formatter,
        look: &str,
        stride: usize,
        wanted: impl Fn(usize) -> bool,
    ) -> fmt::Result {
        write!(f, r#"<path {look} d=""#)?;
        for x in (0..self.side).step_by(stride) {
            let width = stride.min(self.side - x);
            let mut ys = (0..self.side).step_by(stride);
            while let Some(start) = ys.find(|y| wanted(x * self.side + y)) {
                let end = ys.find(|y| !wanted(x * self.side + y)).unwrap_or(self.side);
                write!(f, "M{x} {start}h{width}v{}h-{width}z", end - start)?;
            }
        }
        writeln!(f, r#""/>"#)
    }

    /// The text in the cells, if it fits, and the axes.
    fn draw_labels(&self, f: &mut Formatter, cell: f64) -> fmt::Result {
        let middle = |size: usize| (size as f64 + 0.5) * cell;
        let width_of = |number: u64| number.to_string().len() as f64 * CHARACTER_WIDTH as f64;
        if !self.is_blank && cell >= width_of(self.largest_value()).max(15.0) {
            for (index, &kind) in self.cells.iter().enumerate().filter(|(_, kind)| kind.is_some()) {
                let mut sign = String::new();
                self.push_cell(&mut sign, index, "N", "");
                let (x, y) = (middle(index / self.side), 4.0 - middle(index % self.side));
                svg::text(f, format_args!("in-{}", class_of(kind)), x, y, &sign)?;
            }
        }
        let label_width = width_of(self.side as u64 - 1) + 10.0;
        let mut steps = [1, 2, 5, 10, 20, 50, 100, 200, 500].into_iter();
        let step = steps.find(|&step| step as f64 * cell >= label_width).unwrap_or(1000);
        for size in (0..self.side).step_by(step) {
            svg::text(f, "label", middle(size), 18.0, &size.to_string())?;
            svg::text(f, "end", -7.0, 4.5 - middle(size), &size.to_string())?;
        }
        let half = cell * self.side as f64 / 2.0;
        svg::text(f, "label", half, 42.0, "heap 1")?;
        svg::upward_text(f, -48.0, -half, "heap 2")
    }
}

fn position(index: usize, side: usize) -> Position {
    vec![(index / side) as u64, (index % side) as u64].into()
}

fn class_of(cell: Cell) -> &'static str {
    match cell {
        Some(Outcome::Win) => "won",
        Some(Outcome::Loss) => "lost",
        Some(Outcome::Unknown) => "unknown",
        None => "page",
    }
}
