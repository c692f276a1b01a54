//! A plot of nim-values in SVG. A few heaps are dots. Many are a grid, shaded by how often each
//! value occurs, with a close-up of the last ones below, so the file is small for any range.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use crate::game::Game;
use crate::text::with_commas;
use crate::theory::values::NimValues;
use crate::tree::svg::{self, Style};

const WIDTH: f64 = 900.0;
const LEFT: f64 = 88.0;
const RIGHT: f64 = 52.0;
/// The most heaps that are drawn as dots, and how many the close-up has.
const MAX_DOTS: u64 = 2000;
const CLOSE_UP: u64 = 200;
/// The most rows and cells of the grid.
const MAX_ROWS: u64 = 360;
const MAX_CELLS: u64 = 48_000;
/// The most characters of the game's name that fit in the heading.
const MAX_NAME: usize = 80;

const STYLES: &[Style] = &[
    ("path", "fill:none", ""),
    (".rule", "stroke:#d8dee4", "stroke:#30363d"),
    (".ink", "stroke:#0550ae", "stroke:#79c0ff"),
    (".mark", "stroke:#bc4c00;stroke-dasharray:4", "stroke:#ffa657"),
];

/// The SVG of the values of `heaps`, which `values` has reached.
pub fn plot(game: &Game, values: &NimValues, heaps: RangeInclusive<u64>) -> impl Display {
    let (from, to) = heaps.into_inner();
    fmt::from_fn(move |f| {
        let is_grid = to - from >= MAX_DOTS;
        let name = game.to_string();
        let dots = if name.chars().count() > MAX_NAME { "..." } else { "" };
        let heading = format!("Nim-values of {name:.MAX_NAME$}{dots}");
        let size = [WIDTH, if is_grid { 690.0 } else { 480.0 }];
        svg::begin(f, "bouton-plot", size, &format!("{heading}, heaps {from} to {to}"), STYLES)?;
        svg::text(f, "title", LEFT, 28.0, &heading)?;
        let whole = PlotArea::new(values, from, to, 68.0, 360.0);
        let mut notes = vec![format!("Largest value {}.", with_commas(whole.largest))];
        let period = values.period().map(|found| [found.period, found.preperiod].map(with_commas));
        notes.extend(period.map(|[period, heap]| format!("Period {period} from heap {heap}.")));
        notes.extend(is_grid.then(|| "Stronger colour means more heaps.".to_owned()));
        svg::text(f, "note", LEFT, 49.0, &notes.join(" "))?;
        whole.axes(f, "heap")?;
        if is_grid {
            whole.grid(f)?;
            let close_up = PlotArea::new(values, to - (CLOSE_UP - 1), to, 490.0, 148.0);
            close_up.axes(f, &format!("the last {CLOSE_UP} heaps"))?;
            close_up.dots(f)?;
        } else {
            whole.dots(f)?;
        }
        if let Some(period) = values.period().filter(|p| p.preperiod > from && p.preperiod <= to) {
            let x = whole.x(period.preperiod) - whole.heap_width() / 2.0;
            writeln!(f, r#"<path class="mark" d="M{x:.1} {}v{}"/>"#, whole.top, whole.height)?;
        }
        writeln!(f, "</svg>")
    })
}

/// A range of heaps across the page, with values upwards. Each has a cell, and is at its middle.
struct PlotArea<'a> {
    values: &'a NimValues,
    from: u64,
    to: u64,
    least: u64,
    largest: u64,
    top: f64,
    height: f64,
}

impl<'a> PlotArea<'a> {
    fn new(values: &'a NimValues, from: u64, to: u64, top: f64, height: f64) -> Self {
        let (mut least, mut largest) = (u64::MAX, 0);
        for value in (from..=to).filter_map(|heap| values.get(heap)) {
            (least, largest) = (least.min(value), largest.max(value));
        }
        // The axis starts at 0, unless that would leave most of the area empty.
        let least = if (largest / 2 + 3..=largest).contains(&least) { least } else { 0 };
        Self { values, from, to, least, largest, top, height }
    }

    fn points(&self) -> impl Iterator<Item = (u64, u64)> {
        (self.from..=self.to).filter_map(|heap| Some((heap, self.values.get(heap)?)))
    }

    fn heap_width(&self) -> f64 {
        (WIDTH - LEFT - RIGHT) / (self.to - self.from + 1) as f64
    }

    fn value_height(&self) -> f64 {
        self.height / (self.largest - self.least + 1) as f64
    }

    fn x(&self, heap: u64) -> f64 {
        LEFT + ((heap - self.from) as f64 + 0.5) * self.heap_width()
    }

    fn y(&self, value: u64) -> f64 {
        self.top + self.height - ((value - self.least) as f64 + 0.5) * self.value_height()
    }

    fn axes(&self, f: &mut Formatter, caption: &str) -> fmt::Result {
        let (bottom, across) = (self.top + self.height, WIDTH - LEFT - RIGHT);
        // Labels too long for the margins are given as distances from the first.
        let low = if self.largest >= 100_000 { self.least } else { 0 };
        let left = if self.to >= 1_000_000_000 { self.from } else { 0 };
        let name = |axis: &str, origin| match origin {
            0 => axis.to_owned(),
            _ => format!("{axis} − {}", with_commas(origin)),
        };
        let max_count = if self.height > 200.0 { 10 } else { 4 };
        for tick in ticks(self.least - low, self.largest - low, max_count) {
            let y = self.y(low + tick);
            writeln!(f, r#"<path class="rule" d="M{LEFT} {y:.1}h{across}"/>"#)?;
            let label = if tick >= 1_000_000 { format!("{tick:.2e}") } else { with_commas(tick) };
            svg::text(f, "end", LEFT - 8.0, y + 4.5, &label)?;
        }
        for tick in ticks(self.from - left, self.to - left, 7) {
            let x = self.x(left + tick);
            writeln!(f, r#"<path class="rule" d="M{x:.1} {bottom}v6"/>"#)?;
            svg::text(f, "label", x, bottom + 21.0, &with_commas(tick))?;
        }
        svg::text(f, "label", LEFT + across / 2.0, bottom + 40.0, &name(caption, left))?;
        svg::upward_text(f, 16.0, self.top + self.height / 2.0, &name("value", low))
    }

    fn dots(&self, f: &mut Formatter) -> fmt::Result {
        let size = self.heap_width().clamp(3.0, 9.0);
        write!(f, r#"<path class="ink" stroke-linecap="round" stroke-width="{size:.1}" d=""#)?;
        for (heap, value) in self.points() {
            write!(f, "M{:.1} {:.1}h.01", self.x(heap), self.y(value))?;
        }
        writeln!(f, r#""/>"#)
    }

    fn grid(&self, f: &mut Formatter) -> fmt::Result {
        // Rows of a power of two values keep the bands that the xor makes.
        let tall = (self.largest - self.least + 1).div_ceil(MAX_ROWS).next_power_of_two();
        let rows = (self.largest - self.least) / tall + 1;
        let (columns, heaps) = ((MAX_CELLS / rows).min(264), self.to - self.from + 1);
        let mut counts = vec![0u64; (rows * columns) as usize];
        let column_start = |column: u64| (column * heaps).div_ceil(columns);
        for column in 0..columns {
            let offsets = column_start(column)..column_start(column + 1);
            for value in offsets.filter_map(|offset| self.values.get(self.from + offset)) {
                let row = (value - self.least) >> tall.trailing_zeros();
                counts[(row * columns + column) as usize] += 1;
            }
        }
        let fullest = counts.iter().copied().max().unwrap_or(0);
        let shade = |&count: &u64| (count > 0).then(|| ((fullest / count).ilog2() / 2).min(3));
        let (wide, high) =
            ((WIDTH - LEFT - RIGHT) / columns as f64, self.value_height() * tall as f64);
        let base = self.top + self.height - high / 2.0;
        let stroke = (8.0 / high).min(1.0);
        writeln!(
            f,
            r#"<g class="ink" stroke-width="{stroke:.3}" transform="translate({LEFT} {base:.2})scale({wide:.4} -{high:.4})">"#
        )?;
        for (level, opacity) in (0..).zip([1.0, 0.72, 0.5, 0.3]) {
            write!(f, r#"<path opacity="{opacity}" d="M0 0"#)?;
            let mut pen = (0, 0);
            for (row, counts) in (0..).zip(counts.chunks(columns as usize)) {
                let mut column = 0;
                for run in counts.chunk_by(|a, b| shade(a) == shade(b)) {
                    let length = i64::try_from(run.len()).unwrap_or(0);
                    if shade(&run[0]) == Some(level) {
                        write!(f, "m{} {}h{length}", column - pen.0, row - pen.1)?;
                        pen = (column + length, row);
                    }
                    column += length;
                }
            }
            writeln!(f, r#""/>"#)?;
        }
        writeln!(f, "</g>")
    }
}

/// At most about `max_count` round numbers from `low` to `high`.
fn ticks(low: u64, high: u64, max_count: u64) -> impl Iterator<Item = u64> {
    let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    let step = steps.find(|step| (high - low) / step <= max_count).unwrap_or(u64::MAX);
    (low.div_ceil(step)..=high / step).map(move |multiple| multiple * step)
}
